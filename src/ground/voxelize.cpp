#include "ground/voxelize.hpp"

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "ground/band_distances.hpp"
#include "ground/buried_faces.hpp"
#include "ground/inside.hpp"

namespace karst::detail {
namespace {

constexpr double max_position = 1e30;
constexpr double max_offset = 16'000;
constexpr double max_cells = 1 << 30;
static_assert(max_offset < GridMesh::max_coordinate);

Result<> check_size(const Extent& extent, const Affine& to_grid, int reach) {
    const auto middle = parts(to_grid.of_point(extent.centre()));
    const auto half = parts(to_grid.extent(extent.half_size()));
    double cells = 1;
    bool fits = true;
    for (int axis = 0; axis < 3; ++axis) {
        cells *= 2 * (half[axis] + reach);
        fits = fits && std::abs(middle[axis]) + half[axis] <= max_offset;
    }
    if (fits && cells <= max_cells) return {};
    const auto side = [&](int axis) { return text_of(std::ceil(2 * half[axis])); };
    return Error{ErrorCode::too_large, "the mesh is about " + side(0) + " by " + side(1) + " by " +
                                           side(2) + " voxels; the limit is " +
                                           text_of(2 * max_offset) + " a side and " +
                                           text_of(max_cells) + " in all"};
}

}  // namespace

Result<Extent> check_mesh(const TriangleMesh& mesh) {
    using std::to_string;
    const std::size_t count = mesh.indices.size();
    if (count / 3 > TriangleMesh::max_triangles) {
        return Error{ErrorCode::too_large, "the mesh has " + to_string(count / 3) +
                                               " triangles; the limit is " +
                                               to_string(TriangleMesh::max_triangles)};
    }
    if (count == 0 || count % 3 != 0) {
        return Error{ErrorCode::invalid_argument,
                     "the mesh has " + to_string(count) +
                         " indices; it must have three for each of one or more triangles"};
    }
    Extent extent;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t index = mesh.indices[i];
        if (index >= mesh.positions.size()) {
            return Error{ErrorCode::invalid_argument,
                         "the mesh's triangle " + to_string(i / 3) + " has the index " +
                             to_string(index) + "; it must be under the number of positions, " +
                             to_string(mesh.positions.size())};
        }
        for (const double coordinate : parts(mesh.positions[index])) {
            if (std::abs(coordinate) <= max_position) continue;
            return Error{ErrorCode::invalid_argument,
                         "the mesh's position " + to_string(index) + " has the coordinate " +
                             text_of(coordinate) + "; it must be finite and within " +
                             text_of(max_position) + " of 0"};
        }
        extent.add(mesh.positions[index]);
    }
    return extent;
}

Result<BrickGrid<float>> voxelize(const TriangleMesh& mesh, const Affine& to_grid, int reach) {
    const auto extent = check_mesh(mesh);
    if (!extent) return extent.error();
    if (auto fits = check_size(*extent, to_grid, reach); !fits) return fits.error();

    const GridMesh welded(mesh, to_grid);
    BrickGrid<float> distances = band_distances(welded, reach);
    mark_inside(welded, distances);
    erase_buried_faces(distances);
    return distances;
}

}  // namespace karst::detail
