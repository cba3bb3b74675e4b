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

template <int side>
constexpr std::array<int, 3> strides = {1, side, side* side};

/// A voxel from which every stencil stays in the grid, to fill a last vector with.
template <int side>
constexpr int filler = 1 + side + side * side;

/// Lists the crossed edges along one axis, by their first voxels.
template <int side, int axis>
std::size_t find_edges(const Bits<side>& rock, std::int32_t* edges) {
    static constexpr auto wanted = [] {
        VoxelBox box{{1, 1, 1}, VoxelPos{} + (side - 1)};
        --box.max[axis];
        return Bits<side>::of(box);
    }();
    std::array<std::uint64_t, Bits<side>::words> crossed;
    for (std::size_t i = 0; i < crossed.size(); ++i) {
        crossed[i] = wanted.at[i] & (rock.at[i] ^ rock.template ahead<strides<side>[axis]>(i));
    }
    const std::size_t count = list_bits(crossed, edges);
    std::fill_n(edges + count, float_lanes, filler<side>);
    return count;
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
    const std::int32_t* const list = scratch.edges[axis].data();
    const Floats scale = floats(job.voxel_size / vertex_grid);
    for (std::size_t i = 0; i < count; i += float_lanes) {
        const Ints edges = hn::LoadU(IntTag{}, list + i);
        const Ends ends = gather_ends<side, axis>(distance, edges);
        const Floats fall = to_floats(ends.distance[0] - ends.distance[1]);
        const Floats steps = snapped((to_floats(ends.distance[0]) + floats(0.5F)) / fall);
        Triple position = coordinates_of<side>(edges);
        Triple gradient;
        for (int part = 0; part < 3; ++part) {
            const Floats centre = (position[part] - floats(0.5F)) * floats(vertex_grid);
            position[part] = (part == axis ? centre + steps : centre) * scale;
            gradient[part] = to_floats(ends.rise[0][part]) * (floats(vertex_grid) - steps) +
                             to_floats(ends.rise[1][part]) * steps;
        }
        store(position, out.positions.data() + first + i);
        store(normal_of(gradient), out.normals.data() + first + i);
        const Ints to_rock = hn::BroadcastSignBit(ends.distance[1]) & ints(strides<side>[axis]);
        hn::StoreU(edges + to_rock, IntTag{}, &scratch.rock_of_vertex[first + i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
        scratch.vertex_of_edge[3 * list[i] + axis] = static_cast<std::uint32_t>(first + i);
    }
}

template <int side>
void find_cases(const Steps* distance, std::size_t cells, KernelScratch& scratch) {
    std::fill_n(&scratch.cells[cells], float_lanes, 0);
    for (std::size_t i = 0; i < cells; i += float_lanes) {
        const Ints at = hn::LoadU(IntTag{}, &scratch.cells[i]);
        Ints rock = ints(0);
        for (int row = 3; row >= 0; --row) {
            const Ints rows =
                gather_rows(distance + (row & 1) * side + (row >> 1) * side * side, at);
            rock = hn::ShiftLeft<2>(rock) | (hn::ShiftRight<7>(rows) & ints(1)) |
                   (hn::ShiftRight<14>(rows) & ints(2));
        }
        hn::StoreU(rock, IntTag{}, &scratch.cases[i]);
    }
}

/// A CubeCase, with its edges as offsets into `vertex_of_edge`. Those past its end repeat the
/// first.
struct GridCase {
    std::array<std::uint16_t, 15> offsets;
    std::uint16_t index_count;
};

template <int side>
std::array<GridCase, 256> make_grid_cases() {
    std::array<GridCase, 256> cases{};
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

template <int side>
void join_triangles(const KernelJob& job, std::size_t cells, KernelScratch& scratch,
                    Geometry& out) {
    static const std::array<GridCase, 256> cases = make_grid_cases<side>();
    std::size_t index_count = 0;
    for (std::size_t i = 0; i < cells; ++i) index_count += cases[scratch.cases[i]].index_count;
    out.make_triangles(index_count / 3, job, scratch);
    std::uint32_t* HWY_RESTRICT indices = out.indices.data();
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
    const std::uint32_t* corner = out.indices.data();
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
    const std::size_t cells =
        job.last + 1 == owned.max
            ? find_cells(rock, owned_cells, scratch.cells.data())
            : find_cells(rock, Bits<side>::of({owned.min, job.last + 1}), scratch.cells.data());
    Geometry out;
    if (cells + job.spare_vertices == 0) return out;

    const std::size_t x = find_edges<side, 0>(rock, scratch.edges[0].data());
    const std::size_t y = find_edges<side, 1>(rock, scratch.edges[1].data());
    const std::size_t z = find_edges<side, 2>(rock, scratch.edges[2].data());
    out.make_vertices(x + y + z, job);
    place_vertices<side, 0>(job, 0, x, scratch, out);
    place_vertices<side, 1>(job, x, y, scratch, out);
    place_vertices<side, 2>(job, x + y, z, scratch, out);
    find_cases<side>(job.grid.distance(), cells, scratch);
    join_triangles<side>(job, cells, scratch, out);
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
