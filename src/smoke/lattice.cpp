#include "smoke/lattice.hpp"

namespace karst::detail {

Lattice::Lattice(WorldPos at, const SmokeDef& def) : origin(at), voxel_size(def.voxel_size) {
    const SmokePos half = cell_at(def.extent / (2 * voxel_size));
    box = {SmokePos{} - half, half + 1};
}

Bounds Lattice::bounds_of(const SmokeBox& cells) const {
    const Vec3 half = Vec3{0.5, 0.5, 0.5} * voxel_size;
    return {centre_of(cells.min) - half, centre_of(cells.max) - half};
}

GridBox<BlockSpace> Lattice::blocks_in(const Bounds& region) const {
    return coarser<BlockSpace>(
        SmokeBox{cell_at(to_cells(region.min)) - 1, cell_at(to_cells(region.max)) + 1} & box,
        block_shift);
}

}  // namespace karst::detail
