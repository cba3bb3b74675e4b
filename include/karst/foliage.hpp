#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/ids.hpp>

namespace karst {

/// Where a plant's own Y axis points.
enum class Stance { upright, along_normal };

/// A type of plant, or of anything else that is strewn over a volume's ground.
struct FoliageDef {
    std::string name;   ///< 1 to 255 bytes, unique in its volume: its key in a save.
    std::string model;  ///< A name that the renderer knows. Karst only carries it to the clients.
    std::array<double, 3> colour = {0.5, 0.5, 0.5};  ///< For the renderer too: sRGB, 0 to 1.

    std::vector<std::string> materials;  ///< It grows on these. Empty: on any.
    double max_slope = 35;               ///< Degrees from level. 90 is a wall, 180 a ceiling.
    /// Plants on a square metre of such ground, up to 16 on a voxel's face. With 0 it only grows
    /// where it is planted.
    double density = 0.1;
    std::uint64_t seed = 0;

    Stance stance = Stance::upright;
    double depth = 0;  ///< Metres by which a plant of scale 1 is sunk along its own Y axis.
    double min_scale = 1, max_scale = 1;

    /// Metres within which viewers with visuals get it. Up to 4,096 voxels of its volume count.
    double distance = 100;
    /// 0 to 8. It is seen no further than ground of this level: `detail_distance` × 2^level.
    int coarsest_level = 8;
    bool collides = false;  ///< If so, viewers with collision get it within `detail_distance`.
};

/// Names a plant on every machine, in every run, and wherever it follows its ground to.
struct PlantId {
    VolumeId volume;
    FoliageId type;
    std::int32_t x = 0, y = 0, z = 0;  ///< The chunk that it comes from.
    std::uint64_t number = 0;
    friend auto operator<=>(const PlantId&, const PlantId&) = default;
};

struct Plant {
    PlantId id;
    WorldPos position = {};  ///< Of its model's origin.
    Rotation rotation = {};
    double scale = 1;
    friend bool operator==(const Plant&, const Plant&) = default;
};

/// One plant to be put on any ground, whatever its material and slope.
struct PlantDef {
    std::string type;
    WorldPos position = {};  ///< It takes root in the nearest ground, within 1½ voxels of this.
    double turn = 0;         ///< Degrees about its own Y axis, -360 to 360.
    double scale = 1;
    VolumeId volume = {};  ///< None: the first that has both the type and ground there.
};

struct PlotId {
    VolumeId volume;
    FoliageId type;
    std::int32_t x = 0, y = 0, z = 0;
    friend auto operator<=>(const PlotId&, const PlotId&) = default;
};

/// The plants of one type in one part of a volume.
struct Plot {
    PlotId id;
    bool visuals = false, collision = false;  ///< What the viewers want it for.
    std::vector<Plant> plants;                ///< At least one, in order of id.
};

/// Changes to the plots on show. Apply `removed` first.
struct FoliageBatch {
    std::vector<PlotId> removed;
    std::vector<Plot> plots;  ///< Each is new, or replaces the one with its id.
};

}  // namespace karst
