#include "edit/chunk_changes.hpp"

namespace karst::detail {

ChangedChunk ChangedChunk::between(ChunkPos position, ChunkRef before, ChunkRef after) {
    ChangedChunk change{position, std::move(before), std::move(after), voxels_of(position)};
    // Then every voxel differs, if any does.
    if (is_uniform(*change.before) && is_uniform(*change.after) && *change.before != *change.after)
        return change;
    change.box = change.differences().box_in(position);
    return change;
}

ChunkBits ChangedChunk::differences() const {
    const Chunk& a = *before;
    const Chunk& b = *after;
    const ChunkBits bits = ChunkBits::of_unequal(a.distance, b.distance) |
                           ChunkBits::of_unequal(a.material, b.material);
    if (a.wear == b.wear && a.blend == b.blend && a.sculpted == b.sculpted) return bits;
    return bits | ChunkBits::where([&](std::size_t i) {
               return a.wear_at(i) != b.wear_at(i) || a.blend_at(i) != b.blend_at(i) ||
                      a.is_sculpted(i) != b.is_sculpted(i);
           });
}

VoxelBox ChangedChunk::turned() const {
    return ChunkBits::of_turned(before->distance, after->distance, box).box_in(position);
}

VoxelBox box_around(const ChunkChanges& record) {
    VoxelBox box;
    for (const ChangedChunk& change : record) box = box | change.box;
    return box;
}

std::vector<VoxelBox> boxes_around(const ChunkChanges& record) {
    std::vector<VoxelBox> boxes;
    boxes.reserve(record.size());
    VoxelBox whole;
    for (const ChangedChunk& change : record) whole = whole | boxes.emplace_back(change.box);
    if (chunks_of(whole).count() <= 4.0 * static_cast<double>(record.size()))
        boxes.assign(1, whole);
    return boxes;
}

VoxelSet opened_by(const ChunkChanges& record) {
    VoxelSet set;
    for (const ChangedChunk& change : record) {
        set.add(change.position, ChunkBits::of_rock_only_in(change.before->distance,
                                                            change.after->distance, change.box));
    }
    return set;
}

VoxelSet closed_by(const ChunkChanges& record) {
    VoxelSet set;
    for (const ChangedChunk& change : record) {
        set.add(change.position, ChunkBits::of_rock_only_in(change.after->distance,
                                                            change.before->distance, change.box));
    }
    return set;
}

Yield::Yield(const ChunkChanges& record) {
    for (const ChangedChunk& change : record) {
        voxels += count_changes(*change.before, *change.after, lost, gained, change.box);
    }
}

}  // namespace karst::detail
