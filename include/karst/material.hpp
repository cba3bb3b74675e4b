#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <karst/export.h>
#include <karst/ids.hpp>

namespace karst {

/// How a renderer should draw a material. Karst only carries it to the clients.
struct Look {
    std::array<double, 3> colour = {0.5, 0.5, 0.5};  ///< Red, green and blue in sRGB, 0 to 1.
    std::string texture;                ///< A name that the renderer knows, or an image's file.
    std::string normal_texture;         ///< The same, for the relief.
    double tiling = 0.25;               ///< Repeats in a metre.
    double roughness = 0.9, metal = 0;  ///< 0 to 1.
};

/// Names of sounds that the game knows; it picks one of a list for each effect cue.
struct Sounds {
    std::vector<std::string> dig, build;
};

struct MaterialDef {
    std::string name;  ///< 1 to 255 bytes, unique in its palette. Saves hold materials by name.
    Look look = {};
    /// The hit on which it opens, up to 255. 0 is bedrock: no edit removes, repaints or places it,
    /// and it holds up all rock that is joined to it.
    int hardness = 1;
    double density = 2000;  ///< Kilograms a cubic metre, 0.001 to 1,000,000.
    double friction = 0.7;  ///< For the game's physics, 0 to 100.
    Sounds sounds = {};
    std::string tag;  ///< The game's own.
};

/// Grass, dirt, stone and gold: the palette of a layout that lists none.
KARST_API std::vector<MaterialDef> default_materials();

/// An amount of one material of one volume.
struct Amount {
    VolumeId volume;
    MaterialId material;
    std::string name;  ///< The material's.
    std::int64_t voxels = 0;
    double cubic_metres = 0;
};

/// In order of volume, then of material. What is zero is left out.
using Amounts = std::vector<Amount>;

/// The voxels of all materials, or of those called `name`.
KARST_API std::int64_t total_voxels(const Amounts& amounts, std::string_view name = {});

}  // namespace karst
