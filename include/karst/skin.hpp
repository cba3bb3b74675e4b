#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <karst/geometry.hpp>
#include <memory>
#include <string>
#include <vector>

namespace karst {

/// How some faces of an object are drawn: a material of the renderer's.
struct Finish {
    std::string name;  ///< For a renderer that has materials of its own.
    /// In sRGB, 0 to 1. It multiplies the image and the vertices' colours.
    std::array<double, 3> colour = {1, 1, 1};
    std::shared_ptr<const std::vector<std::byte>> image;  ///< A PNG or JPEG file, or null.
};

/// A model as it is drawn. Triangles that share no vertex across an edge have a seam there.
struct Skin {
    static constexpr std::size_t max_finishes = 4096;

    struct Vertex {
        Float3 position;  ///< In the units of the mesh that it covers.
        Float2 uv;        ///< (0, 0) is the image's top left corner.
        std::array<std::uint8_t, 4> colour = {255, 255, 255, 255};  ///< sRGB, and opacity.

        friend bool operator==(const Vertex&, const Vertex&) = default;
    };

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;            ///< Three for each triangle.
    std::vector<Finish> finishes;                  ///< At least one.
    std::vector<std::uint16_t> triangle_finishes;  ///< An index into those, for each triangle.
};

}  // namespace karst
