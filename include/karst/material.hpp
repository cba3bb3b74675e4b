#pragma once

#include <array>
#include <cstdint>
#include <optional>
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
    std::string normal_texture;         ///< The normal map, named in the same way.
    double tiling = 0.25;               ///< Texture repeats per metre.
    double roughness = 0.9, metal = 0;  ///< PBR roughness and metalness, 0 to 1.
};

/// Names of sounds that the game knows. Karst only carries them to the clients.
struct Sounds {
    std::vector<std::string> dig, build;  ///< The game picks one for each Cue of that kind.
};

/// The stress at which a material breaks. The defaults are those of concrete.
struct Strength {
    double tension = 4;       ///< Megapascals of pull or bending, above 0.
    double compression = 40;  ///< Megapascals of pressure, above 0.
};

/// One entry of a palette: a kind of rock or soil.
struct MaterialDef {
    std::string name;  ///< 1 to 255 bytes, unique in its palette. Saves hold materials by name.
    Look look = {};    ///< For the game's renderer.
    /// The number of hits that remove it, up to 255. 0 is bedrock: no edit removes, repaints or
    /// places it, and it holds up all rock that is joined to it.
    int hardness = 1;
    double density = 2000;  ///< Kilograms per cubic metre, 0.001 to 1,000,000.
    double friction = 0.7;  ///< For the game's physics, 0 to 100.
    Sounds sounds = {};     ///< For the game's audio.
    std::string tag;        ///< Free text for the game.
    /// Rock under more load than this cracks and falls; see Structure. Unset: it bears any load.
    std::optional<Strength> strength;
    /// The angle of repose, 10 to 80 degrees. If set, the material is loose: once an edit disturbs
    /// it, it slides until no slope of it is steeper.
    std::optional<double> repose;
};

/// Grass, dirt, stone and gold: the palette of a layout that lists none.
KARST_API std::vector<MaterialDef> default_materials();

/// An amount of one material of one volume.
struct Amount {
    VolumeId volume;          ///< The volume whose rock was counted.
    MaterialId material;      ///< An id in that volume's palette.
    std::string name;         ///< The material's name, which is comparable across volumes.
    std::int64_t voxels = 0;  ///< Whole voxels; this count is exact.
    double cubic_metres = 0;  ///< `voxels` times the volume of one voxel.
};

/// Rock by volume and material, sorted in that order. Amounts of zero are left out.
using Amounts = std::vector<Amount>;

/// Sums the voxels of the material called `name`, or of all materials if `name` is empty.
KARST_API std::int64_t total_voxels(const Amounts& amounts, std::string_view name = {});

}  // namespace karst
