#include "volume/retile.hpp"

#include <algorithm>
#include <set>

#include "field/channels.hpp"

namespace karst::detail {

Result<std::vector<ChunkPos>> edits_in_the_way(const VolumeState& volume, const TiledBase& tiles) {
    std::set<ChunkPos> positions;
    for (const VoxelBox& box : volume.tiled()->differences(tiles)) {
        const auto edited = volume.edits().positions_in(chunks_of(box));
        if (!edited) return edited.error();
        positions.insert(edited->begin(), edited->end());
    }
    return std::vector(positions.begin(), positions.end());
}

Result<ChunkChanges> refit_edits(const VolumeState& volume, const TiledBase& tiles) {
    ChunkChanges record;
    const auto positions = edits_in_the_way(volume, tiles);
    if (!positions) return positions.error();
    for (const ChunkPos at : *positions) {
        const Result<ChunkRef> read = volume.chunk(at);
        if (!read) return read.error();
        const ChunkRef& before = *read;
        auto after = std::make_shared<Chunk>(*tiles.chunk(at));
        const auto old_room = room_in(volume.base(), at);
        const auto room = room_in(tiles, at);
        ChangedChunk{at, volume.base_chunk(at), before}.differences().for_each([&](std::size_t i) {
            if ((old_room[i] < 0) != (room[i] < 0)) return;
            copy_voxel(*before, i, *after);
            after->distance[i] = std::max(after->distance[i], room[i]);
            if (is_deep(after->distance[i]) && after->is_sculpted(i)) after->sculpted[i] = 0;
        });
        drop_unused_channels(*after);
        record.push_back({at, before, std::move(after), voxels_of(at)});
    }
    return record;
}

std::array<Steps, chunk_voxels> room_in(const Base& base, ChunkPos position) {
    std::array<Steps, chunk_voxels> room;
    room.fill(deep_rock);
    base.clip(voxels_of(position), room.data());
    return room;
}

}  // namespace karst::detail
