#include <karst/shapes.hpp>

#include "core/maths.hpp"

namespace karst {
namespace {

/// A cube from −1 to 1 with `cuts` squares along each edge, of equal angle as seen from its centre.
TriangleMesh cut_cube(std::uint32_t cuts) {
    const auto offset = [cuts](std::uint32_t i) {
        const double degrees = 90.0 * i / cuts - 45;
        return detail::sin_degrees(degrees) / detail::cos_degrees(degrees);
    };
    const std::uint32_t row = cuts + 1;
    TriangleMesh mesh;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const double side = face % 2 == 0 ? 1 : -1;
        for (std::uint32_t i = 0; i < row * row; ++i) {
            const auto here = static_cast<std::uint32_t>(mesh.positions.size());
            std::array<double, 3> p{};
            p[axis] = side;
            p[(axis + 1) % 3] = offset(i % row) * side;
            p[(axis + 2) % 3] = offset(i / row);
            mesh.positions.push_back({p[0], p[1], p[2]});
            if (i % row == cuts || i / row == cuts) continue;
            const std::uint32_t across = here + row + 1;
            mesh.indices.insert(mesh.indices.end(),
                                {here, here + 1, across, here, across, here + row});
        }
    }
    return mesh;
}

std::shared_ptr<const TriangleMesh> reshaped(TriangleMesh mesh, Vec3 (*move)(Vec3)) {
    std::ranges::transform(mesh.positions, mesh.positions.begin(), move);
    return std::make_shared<const TriangleMesh>(std::move(mesh));
}

}  // namespace

// Each is one object, because a world remembers voxels by the mesh's identity.
std::shared_ptr<const TriangleMesh> TriangleMesh::box() {
    static const auto mesh = reshaped(cut_cube(1), [](Vec3 p) { return p / 2; });
    return mesh;
}

// Its faces stay within a twentieth of a voxel of a ball 256 voxels across.
std::shared_ptr<const TriangleMesh> TriangleMesh::ellipsoid() {
    static const auto mesh = reshaped(cut_cube(48), [](Vec3 p) { return normalized(p) / 2; });
    return mesh;
}

}  // namespace karst
