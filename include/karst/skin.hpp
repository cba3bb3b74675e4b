#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <karst/geometry.hpp>
#include <memory>
#include <string>
#include <vector>

namespace karst {

/// A render material for some faces of a destructible object.
struct Finish {
    std::string name;  ///< For a renderer that has materials of its own.
    /// In sRGB, 0 to 1. It multiplies the image and the vertices' colours.
    std::array<double, 3> colour = {1, 1, 1};
    /// The bytes of a PNG or JPEG file, or null.
    std::shared_ptr<const std::vector<std::byte>> image;
};

/// The textured model that a destructible object shows outside. Triangles that share no vertex
/// across an edge have a UV seam there.
struct Skin {
    static constexpr std::size_t max_finishes = 4096;  ///< The most entries in `finishes`.

    /// One corner of a skin's triangles. It has no normal, as normals come from the voxels.
    struct Vertex {
        Float3 position;  ///< In the units of the mesh that it covers.
        Float2 uv;        ///< (0, 0) is the image's top left corner.
        std::array<std::uint8_t, 4> colour = {255, 255, 255, 255};  ///< sRGB, and opacity.

        friend bool operator==(const Vertex&, const Vertex&) = default;
    };

    std::vector<Vertex> vertices;                  ///< Shared by the triangles through `indices`.
    std::vector<std::uint32_t> indices;            ///< Three for each triangle.
    std::vector<Finish> finishes;                  ///< At least one.
    std::vector<std::uint16_t> triangle_finishes;  ///< For each triangle, an index into `finishes`.
};

}  // namespace karst
