#include "field/grid.hpp"

#include <cstring>

namespace karst::detail {
namespace {

// The size is an integral constant for the two sizes that meshing copies, since a copy of a known
// size is one instruction, and a known number of them needs no loop.
template <class Copy>
void with_size(std::int32_t size, Copy&& copy) {
    if (size == chunk_side) return copy(std::integral_constant<std::size_t, chunk_side>{});
    if (size == 2) return copy(std::integral_constant<std::size_t, 2>{});
    copy(static_cast<std::size_t>(size));
}

template <class Byte, class Width, class Rows>
void copy_rows(Byte* to, const VoxelBox& box, const VoxelBox& part, const Byte* from, Width width,
               Rows rows) {
    const std::size_t stride = box.size().x;
    const std::size_t slice_stride = stride * box.size().y;
    to += box.index(part.min);
    from += index_in_chunk(part.min);
    for (std::int32_t left = part.size().z; left > 0; --left) {
        for (std::size_t row = 0; row < rows; ++row)
            std::memcpy(to + row * stride, from + row * chunk_side, width);
        if (left == 1) return;
        to += slice_stride;
        from += std::size_t{chunk_side} * chunk_side;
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
    with_size(part.size().x, [&](auto width) {
        with_size(part.size().y, [&](auto rows) {
            copy_rows(distance, box, part, chunk.distance.data(), width, rows);
            copy_rows(material, box, part, chunk.material.data(), width, rows);
        });
    });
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
    blend_ = other.blend_;
}

void Grid::copy_blend_from(ChunkPos position, const Chunk& chunk) {
    if (chunk.blend.empty() && blend_.empty()) return;
    blend_.resize(static_cast<std::size_t>(box_.count()));
    (box_ & voxels_of(position)).for_each([&](VoxelPos voxel) {
        blend_[box_.index(voxel)] = chunk.blend_at(index_in_chunk(voxel));
    });
}

}  // namespace karst::detail
