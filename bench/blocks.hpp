#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <karst/style.hpp>

// What the meshing benchmarks mesh, natively and as WebAssembly.
namespace karst::detail {
class Grid;
}

namespace karst::bench {

enum class Landform { sphere, ground, caves };

inline constexpr std::array<std::string_view, 3> landform_names = {"sphere", "ground", "caves"};
inline constexpr int block_side = 34;

/// Samples along X, then Y, then Z. Each stands for itself plus ½, in 64ths of a voxel.
using SampleBlock = std::vector<std::int8_t>;

/// Marching cubes takes its normals from one more layer, the `margin` before the first.
std::vector<SampleBlock> make_blocks(Landform landform, int margin = 0);

/// The same blocks, as Karst's mesher takes them.
std::vector<detail::Grid> make_grids(Landform landform, const MeshStyle& style);

}  // namespace karst::bench
