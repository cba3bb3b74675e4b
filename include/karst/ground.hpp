#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <karst/ids.hpp>
#include <karst/shapes.hpp>

// What a volume holds before any edit. Heights and depths are along its own Y axis.
namespace karst {

/// A grid of values, row after row. The first column lies on a volume's lowest X, the first row
/// on its lowest Z, and the corner samples on its corners.
struct Heightmap {
    static constexpr int max_side = 16385;

    int columns = 0, rows = 0;   ///< 2 to max_side each.
    std::vector<float> samples;  ///< columns × rows finite values, as the file stores them.
};

enum class Preset { flat, hills, mountains, canyon, island };

/// One stratum under a terrain's surface.
struct Layer {
    std::string material;
    double thickness = 1;  ///< Metres, measured straight down.
};

/// A material that lies on the ground wherever its slope and its height are within these.
struct Cover {
    std::string material;
    double min_slope = 0, max_slope = 180;         ///< Degrees from level.
    std::optional<double> min_height, max_height;  ///< Metres above the volume's centre.
    double thickness = 1;                          ///< Metres; at least 1.5 voxels count.
};

/// A material that is a terrain's top layer wherever its weight is the greatest, and above 0.
struct WeightMap {
    std::string material;
    std::shared_ptr<const Heightmap> weights;
};

/// Small bumps, for ground whose heightmap is too coarse to have any.
struct Detail {
    double height = 0;  ///< Metres up and down, at most.
    double size = 8;    ///< Metres across the largest.
};

/// Tunnels that wind through a terrain.
struct Caves {
    double scale = 60;     ///< About the metres from one bend to the next.
    double radius = 2.5;   ///< Metres, on average; a quarter of the scale at most.
    double min_depth = 6;  ///< Metres of rock over them. At 0 they open to the sky.
};

/// A square of a terrain. Its middle lies `x` and `z` tile sizes from the volume's centre.
struct Tile {
    std::int32_t x = 0, z = 0;
    TileId id = {};  ///< In a layout, none gives it the next that is free.
    friend bool operator==(const Tile&, const Tile&) = default;
};

/// Cuts a terrain into squares, which may lie up to 16 million voxels or 5,000 km from its centre.
/// The volume's size then only says what a heightmap covers, and what a preset suits.
struct Tiling {
    static constexpr std::size_t max_tiles = 4096;

    double size = 128;  ///< Metres, rounded to an even 8 to 2,048 voxels.
    double bottom = -32,
           top = 96;  ///< Metres above the volume's centre; 4,096 voxels apart at most.
    std::vector<Tile> tiles = {Tile{}};
};

/// Makes a terrain stand in for a part of the game's own ground, of which it is a copy. Its pieces
/// then hold only what differs from that ground, and its batches say where to leave that out.
struct Patch {
    /// Metres along its sides and its bottom that no edit changes; at least two voxels count.
    double margin = 1.5;
};

/// Ground under the open sky: from a preset, a heightmap or a game's generator.
struct Terrain {
    Preset preset = Preset::flat;
    std::uint64_t seed = 0;                      ///< Equal seeds give equal ground.
    std::shared_ptr<const Heightmap> heightmap;  ///< Takes the place of the preset.
    /// The ground is `height_offset + height_scale × sample` metres above the centre. With
    /// neither, the heightmap's range is fitted into the volume; with one, the other is 1 or 0.
    std::optional<double> height_scale, height_offset;
    /// From the top down, over the fill; 16 at most. With neither layers nor a fill, the ground is
    /// grass over dirt over stone, and a preset may bring its own cover, as far as the palette
    /// allows.
    std::vector<Layer> layers;

    double base_level = 0;  ///< Metres that all of the ground is raised by.
    /// Of a preset, in metres: about how far it is from low ground to high, and from one hill to
    /// the next. By default they suit the volume's size.
    std::optional<double> relief, feature_size;
    Detail detail = {};
    std::vector<Cover> cover;            ///< 16 at most. Where two apply, the later wins.
    std::vector<WeightMap> weight_maps;  ///< 16 at most. They win over the cover.
    std::optional<Caves> caves;
    /// The material of its two lowest voxels, which no cave opens: one of hardness 0 makes a bottom
    /// that nobody digs through. Empty: none.
    std::string bottom;

    /// A name in WorldOptions::generators, which takes the place of the preset.
    std::string generator;
    std::string generator_settings;  ///< The game's own, for its generator.
    /// It reaches 16 million voxels or 5,000 km from its centre along X and Z, whatever the
    /// volume's size says.
    bool endless = false;
    std::optional<Tiling> tiling;
    std::optional<Patch> patch;  ///< It may be 8,192 voxels long, and is all at full detail.
};

enum class BlockShape { box, ellipsoid, cylinder };

/// A solid that fills its volume. A cylinder stands upright.
struct Block {
    BlockShape shape = BlockShape::box;
};

/// The inside of a mesh, with the centre of its bounds at the volume's. It sets the volume's size,
/// which may come to 2³⁰ voxels.
struct MeshSolid {
    std::shared_ptr<const TriangleMesh> mesh;  ///< It must not change once it has been used.
    double scale = 1;                          ///< Metres for each of the mesh's units.
    std::optional<double> fit;  ///< The metres of its longest side, in place of the scale.
    /// Metres, up to 8 voxels. Thinner parts, and loose sheets, are thickened to this, and to no
    /// less than 1.8 voxels. At 0 those that pass between voxels are lost.
    double min_thickness = 0;
    /// From read_pack: its voxels, ready made. They are passed over if anything else has changed.
    std::shared_ptr<const std::vector<std::byte>> cooked;
};

/// A body of rock that fills its volume, with a cavity in the middle. See Layout::interiors.
struct Interior {
    BlockShape shape = BlockShape::box;
    Vec3 cavity = {6, 4, 6};  ///< Whole edges, in metres.
    BlockShape cavity_shape = BlockShape::box;
    /// Metres of its outside that no edit changes, and that hold up all the rest; at least two
    /// voxels count.
    double wall = 1;
    bool open_to_guests = false;  ///< For the diggers that have no `can_visit`.
    bool guests_may_edit = false;
};

/// Pockets of ore.
struct Vein {
    std::string material;
    double size = 2;       ///< About the metres across one.
    double share = 0.02;   ///< Of the rock that is deep enough, 0.0001 to 1.
    double min_depth = 0;  ///< There is none unless there is rock this many metres above it.
    std::uint64_t seed = 0;
};

}  // namespace karst
