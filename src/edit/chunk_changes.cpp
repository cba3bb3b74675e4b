#include "edit/chunk_changes.hpp"

namespace karst::detail {
namespace {

ChunkBits rock_only_in(const Chunk& chunk, const Chunk& other) {
    return ChunkBits::of_signs(chunk.distance) - ChunkBits::of_signs(other.distance);
}

}  // namespace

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
    const ChunkBits was = ChunkBits::of_signs(before->distance);
    const ChunkBits is = ChunkBits::of_signs(after->distance);
    return (was ^ is).box_in(position);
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
        set.add(change.position, rock_only_in(*change.before, *change.after));
    }
    return set;
}

VoxelSet closed_by(const ChunkChanges& record) {
    VoxelSet set;
    for (const ChangedChunk& change : record) {
        set.add(change.position, rock_only_in(*change.after, *change.before));
    }
    return set;
}

Yield::Yield(const ChunkChanges& record) {
    for (const ChangedChunk& change : record) {
        voxels += count_changes(*change.before, *change.after, lost, gained);
    }
}

}  // namespace karst::detail
