#include "mesh/seam.hpp"

#include <algorithm>
#include <utility>

#include "field/chunk_bits.hpp"
#include "mesh/contour.hpp"
#include "mesh/cube_cases.hpp"
#include "mesh/seam_vertex.hpp"

namespace karst::detail {
namespace {

constexpr double steps_per_half = vertex_grid / 2.0;

Float3 narrowed(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

std::uint64_t key_of(HalfPos p) { return static_cast<std::uint64_t>(p.x | p.y << 8 | p.z << 16); }

unsigned rock_corners(const DualCell& cell) {
    unsigned rock = 0;
    for (unsigned corner = 0; corner < 8; ++corner)
        rock |= (cell[corner].is_rock() ? 1U : 0U) << corner;
    return rock;
}

/// Vertices by a key other than 0. A seam can have thousands, each looked up four times.
class VertexTable {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    std::uint32_t find(std::uint64_t key) const { return slots_[slot_of(key)].vertex; }
    void add(std::uint64_t key, std::uint32_t vertex) {
        slots_[slot_of(key)] = {key, vertex};
        if (vertex < slots_.size() / 2) return;
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
            if (slot.key != 0) slots_[slot_of(slot.key)] = slot;
        }
    }

private:
    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t vertex = none;
    };

    std::size_t slot_of(std::uint64_t key) const {
        const std::size_t mask = slots_.size() - 1;
        auto i = static_cast<std::size_t>(key * 0x9E3779B97F4A7C15 >> 44) & mask;
        while (slots_[i].key != key && slots_[i].key != 0) i = (i + 1) & mask;
        return i;
    }

    std::vector<Slot> slots_{1024};
};

class Stitcher {
public:
    Stitcher(Leaves& leaves, const MeshStyle& style, bool with_shares)
        : leaves_(leaves), style_(style), with_shares_(with_shares) {}

    /// Halves the points until few are left, and drops the parts that the surface misses.
    void mesh(const HalfBox& points) {
        constexpr int most_scanned = 4;
        if (points.empty() || !leaves_.has_rock_and_air({points.min - 1, points.max})) return;
        const HalfPos size = points.size();
        const int wider = size.x >= size.z ? 0 : 2;
        const int axis = size.y > size[wider] ? 1 : wider;
        if (size[axis] <= most_scanned) {
            return points.for_each([&](HalfPos point) {
                if (leaves_.is_corner(point)) mesh_point(point);
            });
        }
        HalfBox low = points;
        HalfBox high = points;
        low.max[axis] = high.min[axis] = points.min[axis] + size[axis] / 2;
        mesh(low);
        mesh(high);
    }

    Seam finish() {
        const std::vector<CellVertex> placed = place_in_cells(regular_cells_, style_);
        for (std::size_t i = 0; i < placed.size(); ++i) {
            const auto [vertex, size] = regular_vertices_[i];
            const float scale = static_cast<float>(size) / 2;
            Float3& position = seam_.positions[vertex];
            position = {position.x + placed[i].offset.x * scale,
                        position.y + placed[i].offset.y * scale,
                        position.z + placed[i].offset.z * scale};
            seam_.normals[vertex] = placed[i].normal;
        }
        return std::move(seam_);
    }

private:
    void mesh_point(HalfPos point) {
        if (style_.style == Style::smooth) return march_cell(leaves_.around(point));
        const Leaf high = leaves_.at(point);
        for (int axis = 0; axis < 3; ++axis) {
            const Leaf low = leaves_.at(AxisStep{axis, -1}.from(point));
            const Leaf& smaller = low.size < high.size ? low : high;
            if (low.is_rock() != high.is_rock() && smaller.has_corner(point)) {
                add_face(point, axis, smaller.size, low.is_rock() ? low : high, low.is_rock());
            }
        }
    }

    /// The square between two leaves, from its least corner. A side along which smaller leaves lie
    /// has one more vertex, in its middle.
    void add_face(HalfPos point, int axis, int size, const Leaf& rock, bool faces_up) {
        constexpr std::array<std::array<int, 2>, 8> rim = {
            {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}}};
        std::array<std::uint32_t, 8> loop{};
        std::size_t count = 0;
        std::size_t hub = 0;
        for (std::size_t i = 0; i < rim.size(); i += size == 1 ? 2 : 1) {
            HalfPos at = point;
            at[(axis + (faces_up ? 1 : 2)) % 3] += rim[i][0] * size / 2;
            at[(axis + (faces_up ? 2 : 1)) % 3] += rim[i][1] * size / 2;
            if (!leaves_.is_corner(at)) continue;
            // From a corner, a fan of cubes would have a triangle with no area.
            if (i % 2 == 1) hub = count;
            loop[count++] = vertex_at(at);
        }
        for (std::size_t i = 1; i + 1 < count; ++i) {
            add_triangle({loop[hub], loop[(hub + i) % count], loop[(hub + i + 1) % count]},
                         material_of(rock));
        }
    }

    std::uint32_t vertex_at(HalfPos point) {
        if (const std::uint32_t found = vertices_.find(key_of(point)); found != VertexTable::none)
            return found;
        const DualCell cell = leaves_.around(point);
        const int size = cell.front().size;
        const bool is_regular =
            std::ranges::all_of(cell, [&](const Leaf& leaf) { return leaf.size == size; });
        SeamVertex placed = is_regular ? SeamVertex{} : vertex_in(cell, point);
        if (is_regular || style_.style == Style::blocky)
            placed.position = {1.0 * point.x, 1.0 * point.y, 1.0 * point.z};
        const std::uint32_t vertex = add_vertex(key_of(point), placed);
        if (is_regular) {
            regular_vertices_.emplace_back(vertex, size);
            std::ranges::transform(cell, regular_cells_.emplace_back().begin(), &Leaf::steps);
        }
        if (!with_shares_) return vertex;
        const unsigned exposed = exposed_corners(rock_corners(cell));
        for (unsigned corner = 0; corner < 8; ++corner) {
            const Leaf& leaf = cell[corner];
            if ((exposed >> corner & 1) != 0)
                add_shares(vertex, *leaf.grid, leaf.index, seam_.shares);
        }
        return vertex;
    }

    void march_cell(const DualCell& cell) {
        const CubeCase& cube = cube_cases()[rock_corners(cell)];
        for (std::size_t first = 0; first < 3 * cube.triangles; first += 3) {
            std::array<std::uint32_t, 3> corners{};
            std::array<std::uint8_t, 3> materials{};
            for (std::size_t i = 0; i < 3; ++i) {
                const Leaf& low = cell[cube.edges[first + i].corner];
                const Leaf& high = cell[cube.edges[first + i].far_corner()];
                corners[i] = vertex_on(low, high);
                materials[i] = material_of(low.is_rock() ? low : high);
            }
            // Edges to a leaf that fills several corners have one vertex.
            if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0])
                continue;
            add_triangle(corners, materials[materials[1] == materials[2] ? 1 : 0]);
        }
    }

    std::uint32_t vertex_on(const Leaf& low, const Leaf& high) {
        const std::uint64_t key = key_of(low.min) << 32 | key_of(high.min);
        if (const std::uint32_t found = vertices_.find(key); found != VertexTable::none)
            return found;
        const std::uint32_t vertex = add_vertex(key, vertex_between(low, high));
        const Leaf& rock = low.is_rock() ? low : high;
        if (with_shares_) add_shares(vertex, *rock.grid, rock.index, seam_.shares);
        return vertex;
    }

    std::uint32_t add_vertex(std::uint64_t key, const SeamVertex& vertex) {
        seam_.positions.push_back(narrowed(vertex.position * steps_per_half));
        seam_.normals.push_back(narrowed(vertex.normal));
        const auto added = static_cast<std::uint32_t>(seam_.positions.size() - 1);
        vertices_.add(key, added);
        return added;
    }

    void add_triangle(const std::array<std::uint32_t, 3>& corners, std::uint8_t material) {
        for (const std::uint32_t corner : corners) seam_.indices.push_back(corner);
        seam_.triangle_materials.push_back(material);
    }

    static std::uint8_t material_of(const Leaf& leaf) { return leaf.grid->material()[leaf.index]; }

    Leaves& leaves_;
    const MeshStyle& style_;
    bool with_shares_;
    Seam seam_;
    VertexTable vertices_;
    // Cells of eight equal leaves are placed by the kernel's own code, all at the end.
    std::vector<CellCorners> regular_cells_;
    std::vector<std::pair<std::uint32_t, int>>
        regular_vertices_;  ///< With the size of their leaves.
};

}  // namespace

VoxelPos last_regular_point(const PieceShape& shape) {
    unsigned cut = 0;
    for (const unsigned neighbour : {1U, 2U, 4U, 3U, 5U, 6U, 7U}) {
        if (shape.neighbours[neighbour] != 0 && (neighbour & cut) == 0)
            cut |= neighbour & (0 - neighbour);
    }
    VoxelPos last = shape.box.size();
    for (int axis = 0; axis < 3; ++axis) last[axis] -= (cut >> axis & 1) != 0 ? 2 : 0;
    return last;
}

Seam stitch(const PieceShape& shape, Leaves& leaves, const MeshStyle& style, bool with_shares) {
    Stitcher stitcher(leaves, style, with_shares);
    const VoxelPos last = last_regular_point(shape);
    HalfBox rest{{1, 1, 1}, HalfPos{} + (2 * shape.box.size().x + 1)};
    for (int axis = 0; axis < 3; ++axis) {
        HalfBox slab = rest;
        slab.min[axis] = rest.max[axis] = 2 * last[axis] + 1;
        stitcher.mesh(slab);
    }
    return stitcher.finish();
}

}  // namespace karst::detail
