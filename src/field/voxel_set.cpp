#include "field/voxel_set.hpp"

namespace karst::detail {

void VoxelSet::add(ChunkPos position, const ChunkBits& bits) {
    if (!bits.any()) return;
    if (const auto [found, is_new] = chunks_.try_emplace(position, bits); !is_new)
        found->second |= bits;
}

const ChunkBits& VoxelSet::operator[](ChunkPos position) const {
    static constexpr ChunkBits none;
    const auto found = chunks_.find(position);
    return found != chunks_.end() ? found->second : none;
}

VoxelSet VoxelSet::with_neighbours() const { return spread(0, 2); }

VoxelSet VoxelSet::grown(int margin) const {
    VoxelSet set = *this;
    for (int step = 0; step < 3 * margin; ++step) set = set.spread(step % 3, step % 3);
    return set;
}

VoxelSet VoxelSet::spread(int first_axis, int last_axis) const {
    VoxelSet set;
    for (const auto& [position, bits] : chunks_) {
        ChunkBits& own = set.chunks_[position] |= bits;
        for (int axis = first_axis; axis <= last_axis; ++axis) own.add_neighbours(bits, axis);
        for (const AxisStep way : all_ways) {
            if (way.axis < first_axis || way.axis > last_axis) continue;

            if (bits.spills(way)) set.chunks_[way.from(position)] |= bits.spilled(way);
        }
    }
    return set;
}

std::int64_t VoxelSet::count() const {
    std::int64_t voxels = 0;
    for (const auto& [position, bits] : chunks_) voxels += bits.count();
    return voxels;
}

}  // namespace karst::detail
