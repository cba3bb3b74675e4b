#include "edit/lowest_layer.hpp"

#include "field/channels.hpp"

namespace karst::detail {

void keep_lowest_layer(const VoxelBox& bounds, ChunkChanges& changes) {
    VoxelBox layer = bounds;
    layer.max.y = layer.min.y + 1;
    for (ChangedChunk& change : changes) {
        const VoxelBox part = layer & change.box;
        if (part.empty()) continue;
        const Chunk& before = *change.before;
        auto after = std::make_shared<Chunk>(*change.after);
        part.for_each([&](VoxelPos voxel) {
            const std::size_t i = index_in_chunk(voxel);
            if (before.distance[i] < 0 && after->distance[i] >= before.distance[i])
                copy_voxel(before, i, *after);
        });
        drop_unused_channels(*after);
        change = ChangedChunk::between(change.position, change.before, std::move(after));
    }
    std::erase_if(changes, [](const ChangedChunk& change) { return change.box.empty(); });
}

}  // namespace karst::detail
