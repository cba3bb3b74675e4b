#include "mesh/march.hpp"

#include <cassert>

#include "mesh/cube_cases.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/march.cpp"
#include <hwy/foreach_target.h>

#include "mesh/cells_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {
namespace {

/// A voxel from which every stencil stays in the grid, to fill a last vector with.
template <int side>
constexpr std::uint16_t filler = 1 + side + side * side;

template <int side, int axis>
std::size_t find_edges(const Bits<side>& rock, std::uint16_t* edges) {
    const std::size_t count = list_edges<side, axis, 1>(rock, edges);
    std::fill_n(edges + count, float_lanes, filler<side>);
    return count;
}

/// Four voxels in a row, from each of the offsets.
HWY_INLINE Ints gather_rows(const Steps* distance, Ints offsets) {
    return hn::GatherOffset(IntTag{}, reinterpret_cast<const std::int32_t*>(distance), offsets);
}
template <int n>
HWY_INLINE Ints voxel_in(Ints rows) {
    return hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * n>(rows));
}

/// Straight up where there is no gradient.
HWY_INLINE Triple normal_of(const Triple& gradient) {
    const Floats squared = dot(gradient, gradient);
    const auto level = squared == floats(0);
    const Floats scale = floats(1) / hn::Sqrt(hn::IfThenElse(level, floats(1), squared));
    return {gradient[0] * scale, hn::IfThenElse(level, floats(1), gradient[1] * scale),
            gradient[2] * scale};
}

/// The distances at the two ends of edges, and their central differences.
struct Ends {
    std::array<Ints, 2> distance;
    std::array<std::array<Ints, 3>, 2> rise;
};

// A gather reads four voxels along X, so an edge along X needs five and the others eight.
template <int side, int axis>
HWY_INLINE Ends gather_ends(const Steps* distance, Ints edges) {
    const auto rows_at = [&](int offset)
                             HWY_ATTR { return gather_rows(distance + offset - 1, edges); };
    Ends ends;
    if constexpr (axis == 0) {
        const Ints own = rows_at(0);
        ends.distance = {voxel_in<1>(own), voxel_in<2>(own)};
        ends.rise[0][0] = ends.distance[1] - voxel_in<0>(own);
        ends.rise[1][0] = voxel_in<3>(own) - ends.distance[0];
        for (const int other : {1, 2}) {
            const Ints before = rows_at(-strides<side>[other]);
            const Ints after = rows_at(strides<side>[other]);
            ends.rise[0][other] = voxel_in<1>(after) - voxel_in<1>(before);
            ends.rise[1][other] = voxel_in<2>(after) - voxel_in<2>(before);
        }
    } else {
        constexpr int along = strides<side>[axis];
        constexpr int aside = strides<side>[3 - axis];
        for (const int end : {0, 1}) {
            const Ints own = rows_at(end * along);
            ends.distance[end] = voxel_in<1>(own);
            ends.rise[end][0] = voxel_in<2>(own) - voxel_in<0>(own);
            ends.rise[end][3 - axis] = voxel_in<1>(rows_at(end * along + aside)) -
                                       voxel_in<1>(rows_at(end * along - aside));
        }
        ends.rise[0][axis] = ends.distance[1] - voxel_in<1>(rows_at(-along));
        ends.rise[1][axis] = voxel_in<1>(rows_at(2 * along)) - ends.distance[0];
    }
    return ends;
}

/// Makes the vertices from `first` on. Its last vector spills into the next axis's.
template <int side, int axis>
void place_vertices(const KernelJob& job, std::size_t first, std::size_t count,
                    KernelScratch& scratch, Geometry& out) {
    const Steps* const distance = job.grid.distance();
    const std::uint16_t* const list = scratch.edges[axis].data();
    const Floats scale = floats(job.voxel_size / vertex_grid);
    for (std::size_t i = 0; i < count; i += float_lanes) {
        const Ints edges = load_ints(list + i);
        const Ends ends = gather_ends<side, axis>(distance, edges);
        const Floats fall = to_floats(ends.distance[0] - ends.distance[1]);
        const Floats steps = snapped((to_floats(ends.distance[0]) + floats(0.5F)) / fall);
        Triple position = coordinates_of<side>(list + i);
        Triple gradient;
        for (int part = 0; part < 3; ++part) {
            const Floats centre = (position[part] - floats(0.5F)) * floats(vertex_grid);
            position[part] = (part == axis ? centre + steps : centre) * scale;
            gradient[part] = to_floats(ends.rise[0][part]) * (floats(vertex_grid) - steps) +
                             to_floats(ends.rise[1][part]) * steps;
        }
        store(position, out.positions + first + i);
        store(normal_of(gradient), out.normals + first + i);
        const Ints to_rock = hn::BroadcastSignBit(ends.distance[1]) & ints(strides<side>[axis]);
        hn::StoreU(edges + to_rock, IntTag{}, &scratch.rock_of_vertex[first + i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
        scratch.vertex_of_edge[3 * list[i] + axis] = static_cast<std::uint32_t>(first + i);
    }
}

/// Which corners of each cell are rock.
void find_cases(std::size_t cells, KernelScratch& scratch) {
    for (std::size_t i = 0; i < cells; ++i) {
        unsigned rock = 0;
        for (unsigned row = 0; row < 4; ++row) {
            const unsigned ends = scratch.rows[row][i];
            rock |= ((ends >> 7 & 1) | (ends >> 14 & 2)) << 2 * row;
        }
        scratch.cases[i] = static_cast<std::uint16_t>(rock);
    }
}

/// A CubeCase, with its edges as offsets into `vertex_of_edge`. Those past its end repeat the
/// first.
struct GridCase {
    std::array<std::uint16_t, 15> offsets;
    std::uint16_t index_count;
};

using GridCases = std::array<GridCase, 256>;

template <int side>
GridCases make_grid_cases() {
    GridCases cases{};
    for (std::size_t rock = 0; rock < cases.size(); ++rock) {
        const CubeCase& cube = cube_cases()[rock];
        cases[rock].index_count = static_cast<std::uint16_t>(3 * cube.triangles);
        for (std::size_t i = 0; i < cube.edges.size(); ++i) {
            const auto [corner, axis] = cube.edges[i < 3 * cube.triangles ? i : 0];
            const int voxel = (corner & 1) + (corner >> 1 & 1) * side + (corner >> 2) * side * side;
            cases[rock].offsets[i] = static_cast<std::uint16_t>(3 * voxel + axis);
        }
    }
    return cases;
}

void join_triangles(const GridCases& cases, std::size_t cells, const KernelScratch& scratch,
                    Geometry& out) {
    std::uint32_t* HWY_RESTRICT indices = out.indices;
    for (std::size_t i = 0; i < cells; ++i) {
        const GridCase& cell = cases[scratch.cases[i]];
        const std::uint32_t* HWY_RESTRICT vertex_of = &scratch.vertex_of_edge[3 * scratch.cells[i]];
        // Few cells have over three triangles, and writing too many costs less than a branch.
        for (std::size_t n = 0; n < 9; ++n) indices[n] = vertex_of[cell.offsets[n]];
        if (cell.index_count > 9) {
            for (std::size_t n = 9; n < 15; ++n) indices[n] = vertex_of[cell.offsets[n]];
        }
        indices += cell.index_count;
    }
}

/// A triangle has the material of most of its vertices, or else of its first.
void choose_materials(const std::uint8_t* material, Geometry& out, KernelScratch& scratch) {
    const std::int32_t* const rock = scratch.rock_of_vertex.data();
    std::uint8_t* const chosen = scratch.triangle_materials.data();
    if (out.triangle_count == 0) return;
    const std::uint8_t first = material[rock[0]];
    if (std::all_of(rock, rock + out.vertex_count,
                    [&](std::int32_t i) { return material[i] == first; })) {
        std::fill_n(chosen, out.triangle_count, first);
        return;
    }
    const std::uint32_t* corner = out.indices;
    for (std::size_t i = 0, count = out.triangle_count; i < count; ++i, corner += 3) {
        const std::uint8_t second = material[rock[corner[1]]];
        chosen[i] = second == material[rock[corner[2]]] ? second : material[rock[corner[0]]];
    }
}

template <int side>
Geometry march_of(const KernelJob& job, KernelScratch& scratch) {
    constexpr VoxelBox owned{{1, 1, 1}, VoxelPos{} + (side - 2)};
    static constexpr auto owned_cells = Bits<side>::of(owned);
    Bits<side> rock;
    rock.take_rock(job.grid.distance());
    const std::size_t cells = list_cells<side>(
        job.last + 1 == owned.max ? crossed_cells(rock, owned_cells)
                                  : crossed_cells(rock, Bits<side>::of({owned.min, job.last + 1})),
        job.grid.distance(), scratch);
    if (cells + job.spare_vertices == 0) return {};

    static const GridCases cases = make_grid_cases<side>();
    find_cases(cells, scratch);
    std::size_t index_count = 0;
    for (std::size_t i = 0; i < cells; ++i) index_count += cases[scratch.cases[i]].index_count;
    const std::size_t x = find_edges<side, 0>(rock, scratch.edges[0].data());
    const std::size_t y = find_edges<side, 1>(rock, scratch.edges[1].data());
    const std::size_t z = find_edges<side, 2>(rock, scratch.edges[2].data());
    Geometry out = make_geometry(x + y + z, index_count / 3, job, scratch);
    place_vertices<side, 0>(job, 0, x, scratch, out);
    place_vertices<side, 1>(job, x, y, scratch, out);
    place_vertices<side, 2>(job, x + y, z, scratch, out);
    join_triangles(cases, cells, scratch, out);
    choose_materials(job.grid.material(), out, scratch);
    return out;
}

}  // namespace

Geometry march(const KernelJob& job, KernelScratch& scratch) {
    const int side = job.grid.box().size().x;
    assert((side == 19 || side == 35) && job.grid.box().size() == (VoxelPos{side, side, side}));
    return side == 19 ? march_of<19>(job, scratch) : march_of<35>(job, scratch);
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(march);

Geometry march(const KernelJob& job, KernelScratch& scratch) {
    return HWY_DYNAMIC_DISPATCH(march)(job, scratch);
}

}  // namespace karst::detail
#endif
