#include "mesh/leaves.hpp"

#include <optional>

namespace karst::detail {

Leaves::Leaves(const PieceShape& shape, const Grid& own, const LevelSource& source,
               std::array<Grid, 8>& spare)
    : shape_(shape),
      source_(source),
      spare_(spare),
      end_(2 * shape.box.size().x),
      own_end_(end_ + 2 * (2 - shape.normal_margin())) {
    layers_[0] = layer_in(own, 1);
    for (int i = 0; i < 8; ++i) {
        const int step = shape.neighbours[i];
        sides_[i] = step == 0 ? Side::either : source.side(shape.level + step, shape.seam_box(i));
        finest_[i].fill(4);
    }
    for (int first = 0; first < 8; ++first) {
        for (int last = first; last < 8; ++last) {
            for (int i = first; i <= last; ++i) {
                if ((i & first) != first || (i | last) != last) continue;
                finest_[first][last] =
                    std::min(finest_[first][last], 1 << (shape.neighbours[i] + 1));
            }
        }
    }
}

bool Leaves::has_rock_and_air(const HalfBox& places) {
    std::optional<Side> all;
    for (int i = 0; i < 8; ++i) {
        HalfBox part = places;
        for (int axis = 0; axis < 3; ++axis) {
            if ((i >> axis & 1) != 0) {
                part.min[axis] = std::max(part.min[axis], end_);
            } else {
                part.max[axis] = std::min(part.max[axis], end_);
            }
        }
        if (part.empty()) continue;
        const Side side = side_of(i, part);
        if (side == Side::either || side != all.value_or(side)) return true;
        all = side;
    }
    return false;
}

void Leaves::read(int neighbour) {
    const int step = shape_.neighbours[neighbour];
    spare_[neighbour].reset(shape_.seam_box(neighbour));
    source_.read(shape_.level + step, spare_[neighbour]);
    layers_[neighbour] = layer_in(spare_[neighbour], step + 1);
}

Leaves::Layer Leaves::layer_in(const Grid& grid, int shift) const {
    const VoxelPos corner =
        coarser<VoxelSpace>(finer<HalfSpace>(shape_.box, 1).min, shift) - grid.box().min;
    const std::ptrdiff_t row = grid.box().size().x;
    const std::ptrdiff_t slice = row * grid.box().size().y;
    return {&grid, shift, corner.x + corner.y * row + corner.z * slice, row, slice};
}

// The places are around the piece's own points, so its grid has all those of its level.
Side Leaves::side_of(int neighbour, const HalfBox& places) {
    if (sides_[neighbour] != Side::either) return sides_[neighbour];
    const Layer& layer = layer_of(shape_.neighbours[neighbour] == 0 ? 0 : neighbour);
    const VoxelBox voxels = coarser<VoxelSpace>(places, layer.shift);
    const Steps* const first = layer.grid->distance() + at(places.min).index;
    const auto [width, rows, slices] = voxels.size();
    for (int z = 0; z < slices; ++z) {
        const Steps* row = first + z * layer.slice;
        int differing = 0;
        for (int y = 0; y < rows; ++y, row += layer.row) {
            for (int x = 0; x < width; ++x) differing |= row[x] ^ *first;
        }
        if (differing < 0) return Side::either;
    }
    return *first < 0 ? Side::rock : Side::air;
}

}  // namespace karst::detail
