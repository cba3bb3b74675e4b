#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include <karst/export.h>
#include <karst/geometry.hpp>

namespace karst {

/// A ball, as the shape of an edit or of a query.
struct Sphere {
    WorldPos centre = {};  ///< In the world, not in a volume's space.
    double radius = 1;     ///< Metres, above 0.
};

/// A sphere stretched along its own three axes.
struct Ellipsoid {
    WorldPos centre = {};    ///< In the world, not in a volume's space.
    Vec3 radii = {1, 1, 1};  ///< Metres along its own X, Y and Z, each above 0.
    Rotation rotation = {};  ///< About the centre.
};

/// An oriented box.
struct Box {
    WorldPos centre = {};    ///< In the world, not in a volume's space.
    Vec3 size = {1, 1, 1};   ///< Full edge lengths in metres, not half extents.
    Rotation rotation = {};  ///< About the centre.
};

/// A round cylinder at any angle.
struct Cylinder {
    WorldPos from = {}, to = {0, 1, 0};  ///< The centres of its flat ends.
    double radius = 0.5;                 ///< Metres, above 0.
};

/// All points within `radius` of a line segment. It also serves as the body of a character.
struct Capsule {
    WorldPos from = {}, to = {};  ///< The centres of its round ends. If equal, it is a sphere.
    double radius = 0.5;          ///< Metres, above 0.
};

/// A mesh to voxelize. It may be open, inside out or self-intersecting: winding numbers decide what
/// is inside.
struct TriangleMesh {
    static constexpr std::size_t max_triangles = 20'000'000;  ///< A larger mesh is refused.

    /// A cube, 1 m across and centred on the origin.
    KARST_API static std::shared_ptr<const TriangleMesh> box();
    /// A sphere, 1 m across and centred on the origin.
    KARST_API static std::shared_ptr<const TriangleMesh> ellipsoid();

    std::vector<Vec3> positions;         ///< In the mesh's own space and units.
    std::vector<std::uint32_t> indices;  ///< Three for each triangle.
};

/// A mesh as the shape of an edit, under any affine transform that does not flatten it, including
/// mirrors and shears.
struct Stamp {
    /// The world caches its voxels, so the mesh must not change once it has been used.
    std::shared_ptr<const TriangleMesh> mesh;
    WorldPos position = {};                            ///< Where the mesh's origin goes.
    Vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};  ///< The mesh's axes in the world.
};

/// Any shape that can be dug, built or painted.
using Shape = std::variant<Sphere, Ellipsoid, Box, Cylinder, Capsule, Stamp>;

}  // namespace karst
