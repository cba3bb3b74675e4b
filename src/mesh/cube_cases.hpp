#pragma once

#include <array>
#include <cstdint>

// The triangles of marching cubes, worked out from one rule.
namespace karst::detail {

/// Bits 0, 1 and 2 of a corner are X, Y and Z.
struct CubeEdge {
    std::uint8_t corner = 0;  ///< The lower of its two.
    std::uint8_t axis = 0;

    constexpr int far_corner() const { return corner | 1 << axis; }
};

struct CubeCase {
    std::size_t triangles = 0;
    std::array<CubeEdge, 15> edges{};  ///< Three for each, counter-clockwise seen from the air.
};

/// By the bits of the corners that are rock.
const std::array<CubeCase, 256>& cube_cases();

}  // namespace karst::detail
