#include "edit/draft.hpp"

#include <cstring>

#include "edit/hardness.hpp"
#include "field/channels.hpp"

namespace karst::detail {

Draft::Draft(const Field& under, ChunkChanges changes) : under_(under) {
    for (ChangedChunk& change : changes) changes_.emplace(change.position, std::move(change));
}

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

void Draft::set(ChunkPos position, std::shared_ptr<Chunk> after) {
    const auto [found, is_new] = changes_.try_emplace(position, ChangedChunk{position});
    ChangedChunk& change = found->second;
    if (is_new) change.before = under_.chunk(position);
    keep_fixed(position, *this, *change.before, *after);
    change.after = std::move(after);
    if (is_new && *change.before == *change.after) changes_.erase(found);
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
        change = ChangedChunk::between(position, std::move(change.before), std::move(change.after));
        if (!change.box.empty()) record.push_back(std::move(change));
    }
    return record;
}

}  // namespace karst::detail
