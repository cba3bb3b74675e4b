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

}  // namespace

void GridView::fill(Steps steps, std::uint8_t id) const {
    std::memset(distance, steps, size());
    std::memset(material, id, size());
}

void GridView::fill_rock(std::uint8_t id) const {
    std::transform(distance, distance + size(), material,
                   [id](Steps steps) { return steps < 0 ? id : std::uint8_t{0}; });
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

void Grid::assign(const Grid& other) {
    reset(other.box_);
    std::copy_n(other.distance(), view().size(), distance_.data());
    std::copy_n(other.material(), view().size(), material_.data());
}

void Grid::copy_blend_from(ChunkPos position, const Chunk& chunk) {
    if (chunk.blend.empty()) return;
    blend_.resize(static_cast<std::size_t>(box_.count()));
    (box_ & voxels_of(position)).for_each([&](VoxelPos voxel) {
        blend_[box_.index(voxel)] = chunk.blend[index_in_chunk(voxel)];
    });
}

}  // namespace karst::detail
