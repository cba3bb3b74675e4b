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
    blend_.clear();
    const std::size_t size = static_cast<std::size_t>(box.count()) + GridView::slack;
    if (distance_.size() < size) {
        distance_.resize(size);
        material_.resize(size);
    }
}

void Grid::copy_blend_from(ChunkPos position, const Chunk& chunk) {
    if (chunk.blend.empty()) return;
    blend_.resize(static_cast<std::size_t>(box_.count()));
    (box_ & voxels_of(position)).for_each([&](VoxelPos voxel) {
        blend_[box_.index(voxel)] = chunk.blend[index_in_chunk(voxel)];
    });
}

void clip_distances(const VoxelBox& bounds, const VoxelBox& box, Steps* distance) {
    if (bounds.grown(-band).contains(box)) return;
    const auto width = static_cast<std::size_t>(box.size().x);
    std::vector<Steps> along_x(width);
    for (std::int32_t x = box.min.x; x < box.max.x; ++x)
        along_x[x - box.min.x] = steps_outside(bounds, 0, x);
    std::vector<Steps> slice(width * box.size().y);
    auto row = slice.begin();
    for (std::int32_t y = box.min.y; y < box.max.y; ++y) {
        row = std::transform(
            along_x.begin(), along_x.end(), row,
            [least = steps_outside(bounds, 1, y)](Steps x) { return std::max(x, least); });
    }
    for (std::int32_t z = box.min.z; z < box.max.z; ++z) {
        distance = std::transform(slice.begin(), slice.end(), distance, distance,
                                  [least = steps_outside(bounds, 2, z)](Steps side, Steps own) {
                                      return std::max(own, std::max(side, least));
                                  });
    }
}

}  // namespace karst::detail
