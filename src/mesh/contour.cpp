#include "mesh/contour.hpp"

#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/contour.cpp"
#include <hwy/foreach_target.h>

#include "mesh/sharpen_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {
namespace {

/// For a vector of cells and each axis, a bit for whether the cell's first edge is crossed and has
/// a quad that the piece owns. A quad belongs to the piece that owns the least of its four points.
template <int side>
HWY_INLINE std::array<std::uint64_t, 3> find_quads(const KernelScratch& scratch, std::size_t i,
                                                   VoxelPos last) {
    const auto at = coordinates_of<side>(ShortTag{}, &scratch.cells[i]);
    const Shorts row = load_shorts(&scratch.rows[0][i]);
    // Each of these says yes by being negative.
    const std::array crossed = {row ^ hn::ShiftLeft<8>(row),
                                hn::ShiftLeft<8>(row ^ load_shorts(&scratch.rows[1][i])),
                                hn::ShiftLeft<8>(row ^ load_shorts(&scratch.rows[2][i]))};
    std::array<Shorts, 3> beside;
    for (int axis = 0; axis < 3; ++axis)
        beside[axis] = hn::Neg(at[axis]) & (at[axis] - shorts(last[axis] + 1));
    std::array<std::uint64_t, 3> bits{};
    for (int axis = 0; axis < 3; ++axis) {
        const Shorts is_wanted = crossed[axis] & (at[axis] - shorts(last[axis])) &
                                 beside[(axis + 1) % 3] & beside[(axis + 2) % 3];
        bits[axis] = bits_of(ShortTag{}, is_wanted < shorts(0));
    }
    return bits;
}

/// Lists the edges that get a quad, each by the vertex of the cell whose first edge it is.
template <int side>
std::array<std::size_t, 3> list_quads(std::size_t cells, VoxelPos last, KernelScratch& scratch) {
    std::array<std::array<std::uint64_t, Bits<side>::words>, 3> wanted;
    const std::size_t words = (cells + 63) / 64;
    for (std::size_t word = 0; word < words; ++word) {
        std::array<std::uint64_t, 3> bits{};
        for (std::size_t lane = 0; lane < 64; lane += short_lanes) {
            const auto found = find_quads<side>(scratch, 64 * word + lane, last);
            for (int axis = 0; axis < 3; ++axis) bits[axis] |= found[axis] << lane;
        }
        for (int axis = 0; axis < 3; ++axis) wanted[axis][word] = bits[axis];
    }
    std::array<std::size_t, 3> counts{};
    for (int axis = 0; axis < 3; ++axis)
        counts[axis] = list_dense_bits({wanted[axis].data(), words}, scratch.edges[axis].data());
    return counts;
}

void place(CellBatch& batch, CellRows rows, std::size_t count, const MeshStyle& style) {
    batch.rows = rows;
    batch.count = count;
    read_corners(batch);
    if (style.style == Style::blocky) {
        for (auto& along : batch.place) along.fill(0.5F);
        return;
    }
    place_at_means(batch);
    if (style.sharpness > 0) sharpen(batch, static_cast<float>(style.sharpness));
}

template <int side>
void place_vertices(const KernelJob& job, const KernelScratch& scratch, Geometry& out) {
    const Floats scale = floats(job.voxel_size / vertex_grid);
    Float3* const positions = out.positions;
    Float3* const normals = out.normals;
    CellBatch batch;
    for (std::size_t first = 0; first < out.vertex_count; first += batch_size) {
        const std::size_t count = std::min(batch_size, out.vertex_count - first);
        place(batch,
              {&scratch.rows[0][first], &scratch.rows[1][first], &scratch.rows[2][first],
               &scratch.rows[3][first]},
              count, job.style);
        std::array<Column<std::int16_t>, 3> origins;
        for (std::size_t i = 0; i < count; i += short_lanes) {
            const auto at = coordinates_of<side>(ShortTag{}, &scratch.cells[first + i]);
            for (int axis = 0; axis < 3; ++axis) {
                store(at[axis] * shorts(vertex_grid) + shorts(vertex_grid / 2), &origins[axis][i]);
            }
        }
        for (std::size_t i = 0; i < count; i += float_lanes) {
            Triple position = triple_at(batch.place, i);
            for (int axis = 0; axis < 3; ++axis)
                position[axis] = (load_floats(&origins[axis][i]) + snapped(position[axis])) * scale;
            store(position, positions + first + i);
            store(normal_at(batch, i), normals + first + i);
        }
    }
}

/// Joins the four cells around each listed edge, counter-clockwise seen from the air.
template <int side, int axis>
void join_quads(const Grid& grid, const KernelScratch& scratch, std::size_t count,
                std::uint32_t* indices, std::uint8_t* triangle_materials) {
    constexpr int own = strides<side>[axis];
    constexpr int next = strides<side>[(axis + 1) % 3];
    constexpr int last = strides<side>[(axis + 2) % 3];
    const Steps* const distance = grid.distance();
    const std::uint8_t* const material = grid.material();
    for (const std::uint32_t third : std::span(scratch.edges[axis].data(), count)) {
        const std::ptrdiff_t cell = scratch.cells[third];
        // The cell before a crossed one along X has the vertex before that one's.
        const std::uint32_t before_next =
            next == 1 ? third - 1 : scratch.vertex_of_cell[cell - next];
        const std::uint32_t before_last =
            last == 1 ? third - 1 : scratch.vertex_of_cell[cell - last];
        std::uint32_t first = (next == 1 ? before_last : before_next) - 1;
        if constexpr (own == 1) first = scratch.vertex_of_cell[cell - next - last];
        const std::ptrdiff_t from_rock = std::ptrdiff_t{distance[cell]} >> 7;
        const std::uint8_t id = material[cell + own - (from_rock & own)];
        indices[0] = indices[3] = first;
        indices[2] = indices[4] = third;
        indices[1 + (from_rock & 4)] = before_next;
        indices[5 - (from_rock & 4)] = before_last;
        indices += 6;
        triangle_materials = std::fill_n(triangle_materials, 2, id);
    }
}

template <int side>
Geometry contour_of(const KernelJob& job, KernelScratch& scratch) {
    static constexpr auto all_cells = Bits<side>::of({{}, VoxelPos{} + (side - 1)});
    Bits<side> rock;
    rock.take_rock(job.grid.distance());
    const std::size_t cells =
        list_cells<side>(crossed_cells(rock, all_cells), job.grid.distance(), scratch);
    if (cells + job.spare_vertices == 0) return {};
    const auto counts = list_quads<side>(cells, job.last, scratch);
    Geometry out = make_geometry(cells, 2 * (counts[0] + counts[1] + counts[2]), job, scratch);
    constexpr std::array joins = {join_quads<side, 0>, join_quads<side, 1>, join_quads<side, 2>};
    for (std::size_t axis = 0, quads = 0; axis < 3; quads += counts[axis++]) {
        joins[axis](job.grid, scratch, counts[axis], out.indices + 6 * quads,
                    scratch.triangle_materials.data() + 2 * quads);
    }
    place_vertices<side>(job, scratch, out);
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
    CellBatch batch;
    for (std::size_t first = 0; first < cells.size(); first += batch_size) {
        const std::size_t count = std::min(batch_size, cells.size() - first);
        std::array<std::array<std::uint16_t, batch_size>, 4> rows{};
        for (std::size_t i = 0; i < 4 * count; ++i)
            std::memcpy(&rows[i % 4][i / 4], &cells[first + i / 4][2 * (i % 4)], 2);
        std::array<Float3, batch_size> offsets;
        std::array<Float3, batch_size> normals;
        place(batch, {rows[0].data(), rows[1].data(), rows[2].data(), rows[3].data()}, count,
              style);
        for (std::size_t i = 0; i < count; i += float_lanes) {
            Triple offset = triple_at(batch.place, i);
            for (Floats& part : offset) part = snapped(part) - floats(vertex_grid / 2.0F);
            store(offset, &offsets[i]);
            store(normal_at(batch, i), &normals[i]);
        }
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
