#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <karst/skin.hpp>
#include <string>
#include <vector>

namespace karst::formats {

/// How an OBJ or a PLY looks, which its screen keeps from Assimp.
struct MeshMaterials {
    struct Vertex {
        Float2 uv;
        std::array<std::uint8_t, 4> colour = {255, 255, 255, 255};
        std::uint16_t material = 0;
    };

    /// In Assimp's order: each corner of an OBJ's faces, or each vertex of a PLY.
    std::vector<Vertex> vertices;
    std::vector<std::string> materials = {""};  ///< Their names.
    std::vector<std::string> libraries;         ///< MTL files.
    std::string image;                          ///< Of a PLY.
};

/// A part of a colour, from 0 to 1.
inline std::uint8_t to_byte(double part) {
    return part > 0 ? static_cast<std::uint8_t>(std::lround(std::min(part, 1.0) * 255)) : 0;
}

/// From coordinates that start at an image's bottom left corner.
inline Float2 to_uv(double u, double v) {
    const Float2 uv{static_cast<float>(u), static_cast<float>(1 - v)};
    return std::isfinite(uv.x) && std::isfinite(uv.y) ? uv : Float2{};
}

}  // namespace karst::formats
