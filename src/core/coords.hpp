#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>

// One type for each space, so that mixing two of them does not compile.
namespace karst::detail {

template <class Space>
struct GridPos {
    std::int32_t x = 0, y = 0, z = 0;

    constexpr std::int32_t& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr std::int32_t operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    friend constexpr auto operator<=>(const GridPos&, const GridPos&) = default;
    friend constexpr GridPos operator+(GridPos a, GridPos b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    friend constexpr GridPos operator-(GridPos a, GridPos b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    friend constexpr GridPos operator+(GridPos a, int n) { return a + GridPos{n, n, n}; }
    friend constexpr GridPos operator-(GridPos a, int n) { return a + -n; }
};

/// From `min` up to, but without, `max`.
template <class Space>
struct GridBox {
    using Pos = GridPos<Space>;

    Pos min, max;

    static constexpr GridBox of(Pos one) { return {one, one + 1}; }

    constexpr Pos size() const { return max - min; }
    constexpr bool empty() const { return min.x >= max.x || min.y >= max.y || min.z >= max.z; }
    /// A double, because the largest volumes have more than 2⁶³ voxels.
    constexpr double count() const { return empty() ? 0 : 1.0 * size().x * size().y * size().z; }
    constexpr GridBox grown(int margin) const { return {min - margin, max + margin}; }

    constexpr bool contains(Pos p) const {
        return min.x <= p.x && p.x < max.x && min.y <= p.y && p.y < max.y && min.z <= p.z &&
               p.z < max.z;
    }
    constexpr bool contains(const GridBox& other) const {
        return contains(other.min) && contains(other.max - 1);
    }

    /// The place of `p` in an array of the box that runs along X, then Y, then Z.
    constexpr std::size_t index(Pos p) const {
        const auto row = static_cast<std::size_t>(p.z - min.z) * size().y + (p.y - min.y);
        return row * size().x + (p.x - min.x);
    }

    /// Visits every position, in the order of `index`.
    template <class Visit>
    constexpr void for_each(Visit&& visit) const {
        for (std::int32_t z = min.z; z < max.z; ++z) {
            for (std::int32_t y = min.y; y < max.y; ++y) {
                for (std::int32_t x = min.x; x < max.x; ++x) visit(Pos{x, y, z});
            }
        }
    }

    /// Cut across its longest side.
    constexpr std::array<GridBox, 2> halves() const {
        const Pos sides = size();
        const int wider = sides.x >= sides.z ? 0 : 2;
        const int axis = sides.y >= sides[wider] ? 1 : wider;
        GridBox low = *this;
        GridBox high = *this;
        low.max[axis] = high.min[axis] = min[axis] + sides[axis] / 2;
        return {low, high};
    }

    /// Visits the positions, but first asks `enter` of the box and of its halves, and of their
    /// halves in turn, and leaves out those for which it says no.
    template <class Enter, class Visit>
    constexpr void descend(Enter&& enter, Visit&& visit) const {
        if (empty() || !enter(*this)) return;
        if (size() == Pos{1, 1, 1}) return visit(min);
        for (const GridBox& half : halves()) half.descend(enter, visit);
    }

    friend constexpr bool operator==(const GridBox&, const GridBox&) = default;
    /// What both hold.
    friend constexpr GridBox operator&(GridBox a, const GridBox& b) {
        for (int axis = 0; axis < 3; ++axis) {
            a.min[axis] = std::max(a.min[axis], b.min[axis]);
            a.max[axis] = std::min(a.max[axis], b.max[axis]);
        }
        return a;
    }
    /// The smallest box around both.
    friend constexpr GridBox operator|(GridBox a, const GridBox& b) {
        if (a.empty()) return b;
        if (b.empty()) return a;
        for (int axis = 0; axis < 3; ++axis) {
            a.min[axis] = std::min(a.min[axis], b.min[axis]);
            a.max[axis] = std::max(a.max[axis], b.max[axis]);
        }
        return a;
    }
};

/// The cell of a grid 2^`shift` times as coarse. A shift, because division rounds toward zero and
/// would put voxel -1 in chunk 0.
template <class To, class From>
constexpr GridPos<To> coarser(GridPos<From> p, int shift) {
    return {p.x >> shift, p.y >> shift, p.z >> shift};
}
template <class To, class From>
constexpr GridBox<To> coarser(const GridBox<From>& box, int shift) {
    if (box.empty()) return {};
    return {coarser<To>(box.min, shift), coarser<To>(box.max - 1, shift) + 1};
}
template <class To, class From>
constexpr GridBox<To> finer(const GridBox<From>& box, int shift) {
    return {{box.min.x << shift, box.min.y << shift, box.min.z << shift},
            {box.max.x << shift, box.max.y << shift, box.max.z << shift}};
}

struct VoxelSpace;
struct ChunkSpace;
using VoxelPos = GridPos<VoxelSpace>;
using VoxelBox = GridBox<VoxelSpace>;
using ChunkPos = GridPos<ChunkSpace>;
using ChunkBox = GridBox<ChunkSpace>;

inline constexpr int chunk_shift = 4;
inline constexpr int chunk_side = 1 << chunk_shift;
inline constexpr int chunk_voxels = chunk_side * chunk_side * chunk_side;

constexpr ChunkPos chunk_of(VoxelPos v) { return coarser<ChunkSpace>(v, chunk_shift); }
constexpr ChunkBox chunks_of(const VoxelBox& box) { return coarser<ChunkSpace>(box, chunk_shift); }
constexpr VoxelBox voxels_of(const ChunkBox& box) { return finer<VoxelSpace>(box, chunk_shift); }
constexpr VoxelBox voxels_of(ChunkPos chunk) { return voxels_of(ChunkBox::of(chunk)); }

constexpr std::size_t index_in_chunk(VoxelPos v) {
    constexpr int mask = chunk_side - 1;
    return ((v.z & mask) * chunk_side + (v.y & mask)) * chunk_side + (v.x & mask);
}

constexpr VoxelPos offset_in_chunk(std::size_t index) {
    const auto i = static_cast<std::int32_t>(index);
    return {i % chunk_side, i / chunk_side % chunk_side, i / (chunk_side * chunk_side)};
}

struct GridHash {
    template <class Space>
    std::size_t operator()(GridPos<Space> p) const noexcept {
        const std::uint64_t mixed = static_cast<std::uint64_t>(p.x) * 0x9E3779B97F4A7C15 +
                                    static_cast<std::uint64_t>(p.y) * 0xC2B2AE3D27D4EB4F +
                                    static_cast<std::uint64_t>(p.z) * 0x165667B19E3779F9;
        return static_cast<std::size_t>(mixed ^ (mixed >> 32));
    }
};

}  // namespace karst::detail
