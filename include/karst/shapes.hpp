#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include <karst/export.h>
#include <karst/geometry.hpp>

namespace karst {

struct Sphere {
    WorldPos centre = {};
    double radius = 1;  ///< Metres, above 0.
};

struct Ellipsoid {
    WorldPos centre = {};
    Vec3 radii = {1, 1, 1};
    Rotation rotation = {};
};

struct Box {
    WorldPos centre = {};
    Vec3 size = {1, 1, 1};  ///< Whole edges.
    Rotation rotation = {};
};

struct Cylinder {
    WorldPos from = {}, to = {0, 1, 0};  ///< The centres of its flat ends.
    double radius = 0.5;                 ///< Metres, above 0.
};

/// All within `radius` of the line between two points. Also the body of a character.
struct Capsule {
    WorldPos from = {}, to = {};
    double radius = 0.5;  ///< Metres, above 0.
};

/// It may be open, turned inside out or overlap itself: winding numbers decide what is inside.
struct TriangleMesh {
    static constexpr std::size_t max_triangles = 20'000'000;

    /// A cube and a ball, 1 m across and centred on the origin.
    KARST_API static std::shared_ptr<const TriangleMesh> box();
    KARST_API static std::shared_ptr<const TriangleMesh> ellipsoid();

    std::vector<Vec3> positions;
    std::vector<std::uint32_t> indices;  ///< Three for each triangle.
};

/// A mesh under any transform that leaves it a volume, mirrored and sheared ones too. The world
/// remembers its voxels, so the mesh must not change once it has been used.
struct Stamp {
    std::shared_ptr<const TriangleMesh> mesh;
    WorldPos position = {};                            ///< Of the mesh's origin.
    Vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};  ///< What the mesh's axes become.
};

using Shape = std::variant<Sphere, Ellipsoid, Box, Cylinder, Capsule, Stamp>;

}  // namespace karst
