#include "mesh/contour.hpp"

#include <bit>
#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/contour.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {
namespace {

/// A bit for each voxel of a grid, in the grid's order, so that a neighbour along any axis is a
/// fixed number of bits away.
template <int side>
struct Bits {
    static constexpr std::size_t words = (side * side * side + 63) / 64;
    static constexpr std::size_t reach = side * side / 64 + 2;

    std::array<std::uint64_t, words + reach> at;

    /// Word `i` of these bits moved back by `offset`.
    template <int offset>
    HWY_INLINE std::uint64_t ahead(std::size_t i) const {
        static_assert(offset % 64 != 0);
        return at[i + offset / 64] >> offset % 64 | at[i + offset / 64 + 1] << (64 - offset % 64);
    }
};

/// The voxels that begin a cell: all but the last along each axis.
template <int side>
constexpr Bits<side> cell_starts() {
    Bits<side> bits{};
    for (int z = 0; z < side - 1; ++z) {
        for (int y = 0; y < side - 1; ++y) {
            for (int i = (z * side + y) * side, end = i + side - 1; i < end; ++i) {
                bits.at[i / 64] |= std::uint64_t{1} << i % 64;
            }
        }
    }
    return bits;
}

/// Lists the cells that have both rock and air at their corners, and gives their number.
template <int side>
std::size_t find_cells(const Steps* distance, std::int32_t* HWY_RESTRICT cells) {
    constexpr std::size_t words = Bits<side>::words;
    static constexpr Bits<side> starts = cell_starts<side>();
    Bits<side> rock;
    Bits<side> mixed;
    pack_signs(distance, std::span(rock.at).first(words));
    std::fill(rock.at.begin() + words, rock.at.end(), 0);
    std::fill(mixed.at.begin() + words, mixed.at.end(), 0);
    // A square is mixed if a corner differs from its first; a cell, if either of its two squares is
    // mixed or they differ from each other.
    for (std::size_t i = 0; i < words; ++i) {
        const std::uint64_t first = rock.at[i];
        mixed.at[i] = (first ^ rock.template ahead<1>(i)) | (first ^ rock.template ahead<side>(i)) |
                      (first ^ rock.template ahead<side + 1>(i));
    }
    std::array<std::uint64_t, words> crossed;
    for (std::size_t i = 0; i < words; ++i) {
        crossed[i] = starts.at[i] & (mixed.at[i] | mixed.template ahead<side * side>(i) |
                                     (rock.at[i] ^ rock.template ahead<side * side>(i)));
    }

    std::size_t count = 0;
    for (std::size_t i = 0; i < words; ++i) {
        // Eight are written whether or not there are so many, since a loop that stops at the last
        // bit mispredicts for every word. The next word writes over what was too much.
        std::uint64_t word = crossed[i];
        std::int32_t* HWY_RESTRICT out = cells + count;
        count += static_cast<std::size_t>(std::popcount(word));
        while (word != 0) {
            for (int n = 0; n < 8; ++n, word &= word - 1) {
                *out++ = static_cast<std::int32_t>(i * 64) + std::countr_zero(word);
            }
        }
    }
    return count;
}

/// The distances at the corners of a vector of cells. Bits 0, 1 and 2 of the index are X, Y and Z.
using Corners = std::array<Floats, 8>;

template <int side>
HWY_INLINE Corners gather_corners(const Steps* distance, Ints cells) {
    Corners corners;
    for (int row = 0; row < 4; ++row) {
        const Steps* first = distance + (row & 1) * side + (row >> 1) * side * side;
        const Ints four =
            hn::GatherOffset(IntTag{}, reinterpret_cast<const std::int32_t*>(first), cells);
        corners[2 * row] = to_floats(hn::ShiftRight<24>(hn::ShiftLeft<24>(four))) + floats(0.5F);
        corners[2 * row + 1] =
            to_floats(hn::ShiftRight<24>(hn::ShiftLeft<16>(four))) + floats(0.5F);
    }
    return corners;
}

/// What the four edges of a cell along one axis say about its vertex.
struct Edges {
    std::array<Floats, 4>
        crossed;  ///< 1 or 0. Bit 0 of the index is the next axis, bit 1 the last.
    Floats numerator, denominator;  ///< Of the sum of the crossings' places along the edges.
    Floats fall;                    ///< The sum of how much the distance falls along them.
};

// The four fractions are added over a common denominator, because one division costs as much as
// twenty multiplications.
template <int axis>
HWY_INLINE Edges edges_along(const Corners& corners) {
    constexpr int own = 1 << axis;
    constexpr int next = 1 << (axis + 1) % 3;
    constexpr int last = 1 << (axis + 2) % 3;
    Edges edges;
    std::array<Floats, 4> over;
    std::array<Floats, 4> under;
    std::array<Floats, 4> falls;
    for (int edge = 0; edge < 4; ++edge) {
        const int corner = (edge & 1) * next + (edge >> 1) * last;
        const Floats from = corners[corner];
        const Floats to = corners[corner + own];
        const auto crosses = from * to < floats(0);
        falls[edge] = from - to;
        edges.crossed[edge] = hn::IfThenElseZero(crosses, floats(1));
        over[edge] = hn::IfThenElseZero(crosses, from);
        under[edge] = hn::IfThenElse(crosses, falls[edge], floats(1));
    }
    const Floats low = under[0] * under[1];
    const Floats high = under[2] * under[3];
    edges.numerator = (over[0] * under[1] + over[1] * under[0]) * high +
                      (over[2] * under[3] + over[3] * under[2]) * low;
    edges.denominator = low * high;
    edges.fall = (falls[0] + falls[1]) + (falls[2] + falls[3]);
    return edges;
}

HWY_INLINE Floats crossings(const Edges& edges) {
    return (edges.crossed[0] + edges.crossed[1]) + (edges.crossed[2] + edges.crossed[3]);
}

/// The mean of the crossings along `own`'s axis, in steps of the vertex grid from `cell`'s origin.
HWY_INLINE Floats place_vertex(Floats cell, const Edges& own, const Edges& next, const Edges& last,
                               Floats count) {
    const Floats on_far_face =
        (next.crossed[2] + next.crossed[3]) + (last.crossed[1] + last.crossed[3]);
    const Floats mean = (own.numerator + on_far_face * own.denominator) / (own.denominator * count);
    const Floats snapped = hn::Round(mean * floats(vertex_grid));
    return cell * floats(vertex_grid) +
           hn::Min(hn::Max(snapped, floats(1)), floats(vertex_grid - 1));
}

HWY_INLINE void store(Floats x, Floats y, Floats z, Float3* out) {
    hn::StoreInterleaved3(x, y, z, FloatTag{}, reinterpret_cast<float*>(out));
}

HWY_INLINE void store_normals(Floats fall_x, Floats fall_y, Floats fall_z, Float3* out) {
    const Floats squared = fall_x * fall_x + fall_y * fall_y + fall_z * fall_z;
    const auto level = squared == floats(0);
    const Floats scale = floats(-1) / hn::Sqrt(hn::IfThenElse(level, floats(1), squared));
    store(fall_x * scale, hn::IfThenElse(level, floats(1), fall_y * scale), fall_z * scale, out);
}

/// Places the vertices, and lists the crossed edges that leave each cell's first voxel. A listed
/// edge is its cell times two, plus one if it goes from air into rock.
template <int side>
std::array<std::size_t, 3> place_vertices(const Steps* distance, float voxel_size,
                                          ContourScratch& scratch, Contour& out) {
    const Floats scale = floats(voxel_size / vertex_grid);
    std::array<std::size_t, 3> edge_counts{};
    for (std::size_t i = 0; i < out.vertex_count; i += float_lanes) {
        const Ints cells = hn::LoadU(IntTag{}, &scratch.cells[i]);
        const Floats index = to_floats(cells);
        const Floats row = hn::Floor((index + floats(0.5F)) * floats(1.0F / side));
        const Floats z = hn::Floor((index + floats(0.5F)) * floats(1.0F / (side * side)));
        const Floats y = row - z * floats(side);
        const Floats x = index - row * floats(side);

        const Corners corners = gather_corners<side>(distance, cells);
        const std::array<Edges, 3> edges = {edges_along<0>(corners), edges_along<1>(corners),
                                            edges_along<2>(corners)};
        const Floats count =
            hn::Max(crossings(edges[0]) + crossings(edges[1]) + crossings(edges[2]), floats(1));
        store(place_vertex(x, edges[0], edges[1], edges[2], count) * scale,
              place_vertex(y, edges[1], edges[2], edges[0], count) * scale,
              place_vertex(z, edges[2], edges[0], edges[1], count) * scale,
              out.positions.data() + i);
        store_normals(edges[0].fall, edges[1].fall, edges[2].fall, out.normals.data() + i);

        // Edges in the first layer along any axis belong to the piece before this one.
        const Floats owned = x * y * z;
        const Ints listed =
            cells + cells + ints(1) + hn::BroadcastSignBit(hn::BitCast(IntTag{}, corners[0]));
        for (int axis = 0; axis < 3; ++axis) {
            const auto wanted =
                hn::RebindMask(IntTag{}, edges[axis].crossed[0] * owned > floats(0));
            hn::StoreU(hn::Compress(listed, wanted), IntTag{},
                       &scratch.edges[axis][edge_counts[axis]]);
            edge_counts[axis] += hn::CountTrue(IntTag{}, wanted);
        }
    }
    return edge_counts;
}

/// Joins the four cells around each edge, counter-clockwise seen from the air.
template <int own, int next, int last>
void join_quads(std::span<const std::int32_t> edges, const std::uint16_t* HWY_RESTRICT vertex_of,
                const std::uint8_t* HWY_RESTRICT material, std::uint32_t* HWY_RESTRICT indices,
                std::uint8_t* HWY_RESTRICT quad_materials) {
    for (const std::int32_t edge : edges) {
        const std::ptrdiff_t cell = edge >> 1;
        const std::ptrdiff_t into_rock = -static_cast<std::ptrdiff_t>(edge & 1);
        const std::ptrdiff_t swap = into_rock & (next - last);
        const std::uint32_t first = vertex_of[cell - next - last];
        const std::uint32_t third = vertex_of[cell];
        indices[0] = first;
        indices[1] = vertex_of[cell - last - swap];
        indices[2] = third;
        indices[3] = first;
        indices[4] = third;
        indices[5] = vertex_of[cell - next + swap];
        indices += 6;
        *quad_materials++ = material[cell + (into_rock & own)];
    }
}

template <int side>
Contour contour_of(const Grid& grid, float voxel_size, ContourScratch& scratch) {
    Contour out;
    out.vertex_count = find_cells<side>(grid.distance(), scratch.cells.data());
    if (out.vertex_count == 0) return out;
    // Cell 0 owns no edge, so it is a harmless filler for the last vector.
    std::fill_n(&scratch.cells[out.vertex_count], float_lanes, 0);
    for (std::size_t i = 0; i < out.vertex_count; ++i) {
        scratch.vertex_of_cell[scratch.cells[i]] = static_cast<std::uint16_t>(i);
    }
    out.positions = Buffer<Float3>(out.vertex_count + float_lanes);
    out.normals = Buffer<Float3>(out.vertex_count + float_lanes);
    const auto counts = place_vertices<side>(grid.distance(), voxel_size, scratch, out);

    out.quad_count = counts[0] + counts[1] + counts[2];
    out.indices = Buffer<std::uint32_t>(6 * out.quad_count);
    std::uint32_t* indices = out.indices.data();
    std::uint8_t* materials = scratch.quad_materials.data();
    const std::uint16_t* vertex_of = scratch.vertex_of_cell.data();
    constexpr int x = 1;
    constexpr int y = side;
    constexpr int z = side * side;
    constexpr std::array joins = {join_quads<x, y, z>, join_quads<y, z, x>, join_quads<z, x, y>};
    for (int axis = 0; axis < 3; ++axis) {
        joins[axis]({scratch.edges[axis].data(), counts[axis]}, vertex_of, grid.material(), indices,
                    materials);
        indices += 6 * counts[axis];
        materials += counts[axis];
    }
    return out;
}

}  // namespace

Contour contour(const Grid& grid, float voxel_size, ContourScratch& scratch) {
    const int side = grid.box().size().x;
    assert((side == 18 || side == 34) && grid.box().size() == (VoxelPos{side, side, side}));
    return side == 18 ? contour_of<18>(grid, voxel_size, scratch)
                      : contour_of<34>(grid, voxel_size, scratch);
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(contour);

Contour contour(const Grid& grid, float voxel_size, ContourScratch& scratch) {
    return HWY_DYNAMIC_DISPATCH(contour)(grid, voxel_size, scratch);
}

}  // namespace karst::detail
#endif
