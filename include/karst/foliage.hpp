#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/ids.hpp>
#include <karst/shapes.hpp>

namespace karst {

/// Where a plant's own Y axis points.
enum class Stance {
    upright,       ///< Straight up, as a tree grows.
    along_normal,  ///< Out of the ground, as moss grows.
};

/// A type of plant, or of anything else that is scattered over a volume's ground.
struct FoliageDef {
    std::string name;   ///< 1 to 255 bytes, unique in its volume: its key in a save.
    std::string model;  ///< A name that the renderer knows. Karst only carries it to the clients.
    std::array<double, 3> colour = {0.5, 0.5, 0.5};  ///< For the renderer: sRGB, 0 to 1.

    /// The names of the materials that it grows on. Empty: any.
    std::vector<std::string> materials;
    double max_slope = 35;  ///< Degrees from level. 90 is a wall, 180 a ceiling.
    /// Plants per square metre of suitable ground, up to 16 on a voxel's face. With 0 it grows only
    /// where World::add_plant puts it.
    double density = 0.1;
    std::uint64_t seed = 0;  ///< With the names of the type and the volume, it decides the places.

    Stance stance = Stance::upright;  ///< The turn about the plant's Y axis is random.
    double depth = 0;  ///< Metres by which a plant of scale 1 is sunk along its own Y axis.
    /// Each plant's scale is random between them; 0.001 to 1,000.
    double min_scale = 1, max_scale = 1;

    double distance = 100;  ///< The draw distance in metres, capped at 4,096 voxels of its volume.
    /// The coarsest LOD that shows it, 0 to 8: it is drawn no further than
    /// ViewerDef::detail_distance × 2^level.
    int coarsest_level = 8;
    /// If true, each plant has a PlantCollider, which stops movers, sweeps and paths. Viewers with
    /// collision get the plants within ViewerDef::detail_distance.
    bool collides = false;
    /// The collider's radius in metres at scale 1. Scaled, it is capped at 8 m.
    double collider_radius = 0.3;
    /// Metres from a plant's origin to its collider's top at scale 1. Scaled, it is capped at 32 m.
    double collider_height = 4;
};

/// Identifies a plant on every machine and in every run, even after sculpting has moved it.
struct PlantId {
    VolumeId volume;                   ///< The volume that it grows on.
    FoliageId type;                    ///< Its entry in that volume's VolumeDef::foliage.
    std::int32_t x = 0, y = 0, z = 0;  ///< The chunk in which it first stood.
    std::uint64_t number = 0;          ///< Tells it from the other plants of its type and chunk.
    friend auto operator<=>(const PlantId&, const PlantId&) = default;
};

/// One instance for the game to draw.
struct Plant {
    PlantId id;              ///< For World::remove_plant.
    WorldPos position = {};  ///< Where its model's origin goes.
    Rotation rotation = {};  ///< From the model's axes to the world's.
    double scale = 1;        ///< The same along all three axes.
    friend bool operator==(const Plant&, const Plant&) = default;
};

/// The solid part of a plant whose type collides.
struct PlantCollider {
    PlantId id;          ///< The plant that it belongs to.
    Capsule shape = {};  ///< Along the plant's own Y axis, with `from` at the ground.
};

/// One plant for World::add_plant, which accepts ground of any material and slope.
struct PlantDef {
    std::string type;        ///< A FoliageDef::name of the volume.
    WorldPos position = {};  ///< It takes root in the nearest ground, within 1½ voxels of this.
    double turn = 0;         ///< Degrees about its own Y axis, -360 to 360.
    double scale = 1;        ///< Multiplies the size of the model.
    VolumeId volume = {};    ///< Zero: the first volume that has both the type and ground there.
};

/// Identifies a Plot. Keep one instanced draw call for each.
struct PlotId {
    VolumeId volume;                   ///< The volume that the plants grow on.
    FoliageId type;                    ///< Their entry in that volume's VolumeDef::foliage.
    std::int32_t x = 0, y = 0, z = 0;  ///< The plot's cell in a grid over the volume.
    friend auto operator<=>(const PlotId&, const PlotId&) = default;
};

/// The plants of one type in one cube of a volume, 16 to 128 voxels a side.
struct Plot {
    PlotId id;                                ///< Stays the same when the plants change.
    bool visuals = false, collision = false;  ///< Whether to draw them, and to give them colliders.
    std::vector<Plant> plants;                ///< At least one, in order of id.
};

/// Changes to the plots around the viewers, from World::take_foliage.
struct FoliageBatch {
    std::vector<PlotId> removed;  ///< Plots to drop, before `plots` is applied.
    std::vector<Plot> plots;      ///< Each is new, or replaces the one with its id.
};

}  // namespace karst
