#include "edit/draft.hpp"

#include <cstring>

#include "edit/hardness.hpp"
#include "field/channels.hpp"

namespace karst::detail {

ChunkRef Draft::chunk(ChunkPos position) const {
    const auto found = changes_.find(position);
    return found != changes_.end() ? found->second.after : under_.chunk(position);
}

Side Draft::side(const VoxelBox& box) const {
    const ChunkBox chunks = chunks_of(box);
    for (auto it = changes_.lower_bound(chunks.min);
         it != changes_.end() && it->first.x < chunks.max.x; ++it) {
        if (chunks.contains(it->first)) return Side::either;
    }
    return under_.side(box);
}

void Draft::set(ChunkPos position, ChunkRef after) {
    if (const ChunkBits fixed = fixed_in(position, *this); fixed.any()) {
        const ChunkRef before = under_.chunk(position);
        auto kept = std::make_shared<Chunk>(*after);
        fixed.for_each([&](std::size_t i) { copy_voxel(*before, i, *kept); });
        drop_unused_channels(*kept);
        after = std::move(kept);
    }
    if (const auto found = changes_.find(position); found != changes_.end()) {
        found->second.after = std::move(after);

    } else if (ChunkRef before = under_.chunk(position); *before != *after) {
        changes_.emplace(position, ChangedChunk{position, std::move(before), std::move(after), {}});
    }
}

void Draft::write(const Grid& grid, const VoxelBox& part, EditSource shaper) {
    chunks_of(part).for_each([&](ChunkPos position) {
        const VoxelBox box = part & voxels_of(position);
        const ChunkRef before = chunk(position);
        auto after = make_blank_chunk();
        after->distance = before->distance;
        after->material = before->material;
        const auto width = static_cast<std::size_t>(box.size().x);
        VoxelBox{box.min, {box.min.x + 1, box.max.y, box.max.z}}.for_each([&](VoxelPos row) {
            const std::size_t from = grid.box().index(row);
            std::memcpy(&after->distance[index_in_chunk(row)], grid.distance() + from, width);
            std::memcpy(&after->material[index_in_chunk(row)], grid.material() + from, width);
        });
        carry_channels(*before, *after);
        if (shaper == EditSource::brush && after->distance != before->distance) {
            mark_sculpted(*base().chunk(position), *before, *after);
        }
        set(position, std::move(after));
    });
}

ChunkChanges Draft::finish() && {
    ChunkChanges record;
    record.reserve(changes_.size());
    for (auto& [position, change] : changes_) {
        change.box = change.differences().box_in(position);
        if (!change.box.empty()) record.push_back(std::move(change));
    }
    return record;
}

}  // namespace karst::detail
