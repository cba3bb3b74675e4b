#include "field/grid.hpp"

#include <cstring>

namespace karst::detail {
namespace {

// `Width` is an integral constant for the two widths that meshing copies, since a copy of a known
// size is one instruction and one of an unknown size is a call.
template <class Width>
void copy_rows(const GridView& to, const VoxelBox& part, const Chunk& from, Width width) {
    const std::size_t stride = to.box.size().x;
    const std::int32_t rows = part.size().y;
    Steps* const distance = to.distance;
    std::uint8_t* const material = to.material;
    for (std::int32_t z = part.min.z; z < part.max.z; ++z) {
        const VoxelPos first{part.min.x, part.min.y, z};
        std::size_t target = to.box.index(first);
        std::size_t source = index_in_chunk(first);
        for (std::int32_t row = 0; row < rows; ++row, target += stride, source += chunk_side) {
            std::memcpy(distance + target, &from.distance[source], width);
            std::memcpy(material + target, &from.material[source], width);
        }
    }
}

Steps steps_outside(const VoxelBox& bounds, int axis, std::int32_t at) {
    const std::int32_t past = std::max(bounds.min[axis] - 1 - at, at - bounds.max[axis]);
    return to_steps(static_cast<float>(past) + 0.5F);
}

}  // namespace

void GridView::fill(Steps steps, std::uint8_t id) const {
    std::memset(distance, steps, size());
    std::memset(material, id, size());
}

void GridView::copy_from(ChunkPos position, const Chunk& chunk) const {
    const VoxelBox part = box & voxels_of(position);
    if (part.empty()) return;
    const std::size_t width = part.size().x;
    if (width == chunk_side) {
        copy_rows(*this, part, chunk, std::integral_constant<std::size_t, chunk_side>{});
    } else if (width == 2) {
        copy_rows(*this, part, chunk, std::integral_constant<std::size_t, 2>{});
    } else {
        copy_rows(*this, part, chunk, width);
    }
}

void Grid::reset(const VoxelBox& box) {
    box_ = box;
    const std::size_t size = static_cast<std::size_t>(box.count()) + GridView::slack;
    if (distance_.size() < size) {
        distance_.resize(size);
        material_.resize(size);
    }
}

void clip_distances(const VoxelBox& bounds, const VoxelBox& box, Steps* distance) {
    if (bounds.grown(-band).contains(box)) return;
    std::vector<Steps> along_x;
    for (std::int32_t x = box.min.x; x < box.max.x; ++x) {
        along_x.push_back(steps_outside(bounds, 0, x));
    }
    for (std::int32_t z = box.min.z; z < box.max.z; ++z) {
        for (std::int32_t y = box.min.y; y < box.max.y; ++y) {
            const Steps row = std::max(steps_outside(bounds, 1, y), steps_outside(bounds, 2, z));
            for (const Steps column : along_x) {
                *distance = std::max(*distance, std::max(row, column));
                ++distance;
            }
        }
    }
}

}  // namespace karst::detail
