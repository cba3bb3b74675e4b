#include "mesh/contour.hpp"

#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/contour.cpp"
#include <hwy/foreach_target.h>

#include "mesh/cells_inl.hpp"
#include "mesh/sharpen_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {
namespace {

template <int side>
HWY_INLINE Corners gather_corners(const Steps* distance, Ints cells) {
    Corners corners;
    for (int row = 0; row < 4; ++row) {
        const Ints rows =
            gather_rows(distance + (row & 1) * side + (row >> 1) * side * side, cells);
        corners[2 * row] = to_floats(voxel_in<0>(rows)) + floats(0.5F);
        corners[2 * row + 1] = to_floats(voxel_in<1>(rows)) + floats(0.5F);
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

/// The mean of the crossings along `own`'s axis, from 0 to 1.
HWY_INLINE Floats mean_along(const Edges& own, const Edges& next, const Edges& last, Floats count) {
    const Floats on_far_face =
        (next.crossed[2] + next.crossed[3]) + (last.crossed[1] + last.crossed[3]);
    return (own.numerator + on_far_face * own.denominator) / (own.denominator * count);
}

/// How a style moves a vertex from its cell's point. Each has a loop of its own.
enum class Placing { none, mean, sharpened };

Placing placing_of(const MeshStyle& style) {
    if (style.style == Style::blocky) return Placing::none;
    return style.sharpness > 0 ? Placing::sharpened : Placing::mean;
}

struct Vertices {
    Triple offset;  ///< From the cell's point, in steps of the vertex grid.
    Triple normal;
    Triple crossed;  ///< 1 or 0, for the edges that leave the first corner.
};

template <Placing placing>
HWY_INLINE Vertices place(const Corners& corners, float sharpness) {
    const Edges x = edges_along<0>(corners);
    const Edges y = edges_along<1>(corners);
    const Edges z = edges_along<2>(corners);
    Vertices out{{floats(0), floats(0), floats(0)},
                 normal_of({hn::Neg(x.fall), hn::Neg(y.fall), hn::Neg(z.fall)}),
                 {x.crossed[0], y.crossed[0], z.crossed[0]}};
    if constexpr (placing != Placing::none) {
        const Floats count = hn::Max(crossings(x) + crossings(y) + crossings(z), floats(1));
        Triple mean{mean_along(x, y, z, count), mean_along(y, z, x, count),
                    mean_along(z, x, y, count)};
        if constexpr (placing == Placing::sharpened) mean = sharpened(corners, mean, sharpness);
        for (int axis = 0; axis < 3; ++axis)
            out.offset[axis] = snapped(mean[axis]) - floats(vertex_grid / 2.0F);
    }
    return out;
}

/// Places the vertices, and lists the crossed edges that leave each cell's first voxel. A listed
/// edge is its cell times two, plus one if it goes from air into rock.
template <int side, Placing placing>
std::array<std::size_t, 3> place_vertices(const KernelJob& job, KernelScratch& scratch,
                                          Geometry& out) {
    const Steps* const distance = job.grid.distance();
    const Floats scale = floats(job.voxel_size / vertex_grid);
    const auto sharpness = static_cast<float>(job.style.sharpness);
    const Triple last{to_floats(ints(job.last.x)), to_floats(ints(job.last.y)),
                      to_floats(ints(job.last.z))};
    std::array<std::size_t, 3> edge_counts{};
    for (std::size_t i = 0; i < out.vertex_count; i += float_lanes) {
        const Ints cells = hn::LoadU(IntTag{}, &scratch.cells[i]);
        const Triple at = coordinates_of<side>(cells);
        const Corners corners = gather_corners<side>(distance, cells);
        const Vertices vertices = place<placing>(corners, sharpness);
        Triple position;
        Triple beside;
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] =
                ((at[axis] + floats(1)) * floats(vertex_grid) + vertices.offset[axis]) * scale;
            beside[axis] = hn::IfThenElseZero(at[axis] <= last[axis], at[axis]);
        }
        store(position, out.positions.data() + i);
        store(vertices.normal, out.normals.data() + i);

        // A quad belongs to the piece that owns the least of its four points.
        const Ints listed =
            cells + cells + ints(1) + hn::BroadcastSignBit(hn::BitCast(IntTag{}, corners[0]));
        for (int axis = 0; axis < 3; ++axis) {
            const Floats owned =
                (last[axis] - at[axis]) * beside[(axis + 1) % 3] * beside[(axis + 2) % 3];
            const auto wanted =
                hn::RebindMask(IntTag{}, vertices.crossed[axis] * owned > floats(0));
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
                std::uint8_t* HWY_RESTRICT triangle_materials) {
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
        triangle_materials = std::fill_n(triangle_materials, 2, material[cell + (into_rock & own)]);
    }
}

template <int side>
Geometry contour_of(const KernelJob& job, KernelScratch& scratch) {
    static constexpr auto all_cells = Bits<side>::of({{}, VoxelPos{} + (side - 1)});
    Bits<side> rock;
    rock.take_rock(job.grid.distance());
    const std::size_t cells = find_cells(rock, all_cells, scratch.cells.data());
    Geometry out;
    if (cells + job.spare_vertices == 0) return out;
    // Cell 0 owns no edge, so it is a harmless filler for the last vector.
    std::fill_n(&scratch.cells[cells], float_lanes, 0);
    for (std::size_t i = 0; i < cells; ++i) {
        scratch.vertex_of_cell[scratch.cells[i]] = static_cast<std::uint16_t>(i);
    }
    out.make_vertices(cells, job);
    constexpr std::array placers = {place_vertices<side, Placing::none>,
                                    place_vertices<side, Placing::mean>,
                                    place_vertices<side, Placing::sharpened>};
    const auto counts = placers[static_cast<std::size_t>(placing_of(job.style))](job, scratch, out);

    out.make_triangles(2 * (counts[0] + counts[1] + counts[2]), job, scratch);
    std::uint32_t* indices = out.indices.data();
    std::uint8_t* materials = scratch.triangle_materials.data();
    const std::uint16_t* vertex_of = scratch.vertex_of_cell.data();
    constexpr int x = 1;
    constexpr int y = side;
    constexpr int z = side * side;
    constexpr std::array joins = {join_quads<x, y, z>, join_quads<y, z, x>, join_quads<z, x, y>};
    for (int axis = 0; axis < 3; ++axis) {
        joins[axis]({scratch.edges[axis].data(), counts[axis]}, vertex_of, job.grid.material(),
                    indices, materials);
        indices += 6 * counts[axis];
        materials += 2 * counts[axis];
    }
    return out;
}

}  // namespace

Geometry contour(const KernelJob& job, KernelScratch& scratch) {
    const int side = job.grid.box().size().x;
    assert((side == 18 || side == 34) && job.grid.box().size() == (VoxelPos{side, side, side}));
    return side == 18 ? contour_of<18>(job, scratch) : contour_of<34>(job, scratch);
}

std::vector<CellVertex> place_in_cells(std::span<const CellCorners> cells, const MeshStyle& style) {
    std::vector<CellVertex> vertices(cells.size());
    for (std::size_t first = 0; first < cells.size(); first += float_lanes) {
        const std::size_t count = std::min(float_lanes, cells.size() - first);
        // Each cell is a grid of two voxels a side.
        std::array<Steps, 8 * float_lanes + 4> grids{};
        std::memcpy(grids.data(), &cells[first], count * sizeof(CellCorners));
        const Corners corners =
            gather_corners<2>(grids.data(), hn::ShiftLeft<3>(hn::Iota(IntTag{}, 0)));
        const Vertices placed =
            placing_of(style) == Placing::none
                ? place<Placing::none>(corners, 0)
                : place<Placing::sharpened>(corners, static_cast<float>(style.sharpness));
        std::array<Float3, float_lanes> offsets;
        std::array<Float3, float_lanes> normals;
        store(placed.offset, offsets.data());
        store(placed.normal, normals.data());
        for (std::size_t i = 0; i < count; ++i) vertices[first + i] = {offsets[i], normals[i]};
    }
    return vertices;
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(contour);
HWY_EXPORT(place_in_cells);

Geometry contour(const KernelJob& job, KernelScratch& scratch) {
    return HWY_DYNAMIC_DISPATCH(contour)(job, scratch);
}

std::vector<CellVertex> place_in_cells(std::span<const CellCorners> cells, const MeshStyle& style) {
    return HWY_DYNAMIC_DISPATCH(place_in_cells)(cells, style);
}

}  // namespace karst::detail
#endif
