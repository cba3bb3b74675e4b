#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <karst/ids.hpp>
#include <karst/shapes.hpp>
#include <karst/spline.hpp>

// What a volume holds before any edit. Heights and depths are along its own Y axis.
namespace karst {

/// A grid of values, row after row. The first column lies on a volume's lowest X, the first row
/// on its lowest Z, and the corner samples on its corners.
struct Heightmap {
    static constexpr int max_side = 16385;  ///< The most samples in a row or a column.

    int columns = 0, rows = 0;   ///< 2 to max_side each.
    std::vector<float> samples;  ///< columns × rows finite values, as the file stores them.
};

/// Built-in procedural terrains. Terrain::relief and Terrain::feature_size scale them.
enum class Preset {
    flat,       ///< A plane at Terrain::base_level.
    hills,      ///< Rolling ground, by default with up to 40 m of relief.
    mountains,  ///< Peaks, with stone where it is steep or high, and snow on top.
    canyon,     ///< Stone cliffs over a sandy floor.
    island,     ///< Land whose sandy shore lies at Terrain::base_level.
};

/// One stratum under a terrain's surface.
struct Layer {
    std::string material;  ///< A name in the volume's palette.
    double thickness = 1;  ///< Metres, measured straight down.
};

/// Puts a material on the ground wherever slope and height are in range, such as snow on peaks.
struct Cover {
    std::string material;                          ///< A name in the volume's palette.
    double min_slope = 0, max_slope = 180;         ///< Degrees from level.
    std::optional<double> min_height, max_height;  ///< Metres above the volume's centre.
    double thickness = 1;                          ///< Metres; raised to 1.5 voxels if less.
};

/// A splat map. A terrain's maps mix its top layer, as soft paint does. The greatest sample of any
/// of them is a whole weight; where they add up to less, the cover or the layers have the rest.
struct WeightMap {
    std::string material;                      ///< A name in the volume's palette.
    std::shared_ptr<const Heightmap> weights;  ///< Stretched over the volume; of any size.
    /// If false, its material is all of the top layer where its weight is the greatest and above 0,
    /// and none of it elsewhere.
    bool blend = true;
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
    double min_depth = 6;  ///< Metres of rock above them. At 0 they open to the sky.
};

/// A heightmap that a terrain's formulas read, as `map("name")`.
struct FormulaMap {
    std::string name;                          ///< Unique in its terrain.
    std::shared_ptr<const Heightmap> heights;  ///< Of any size.
};

/// A region of a terrain with its own shape, materials and plants. It lies over the terrain's own
/// ground and over the biomes before it, and blends into them where its weight is between 0 and 1.
struct Biome {
    std::string name;  ///< Unique in its terrain.
    /// Sets `weight`, and may set `height`, `density` and `material`. It sees the names of
    /// Terrain::formula.
    std::string formula;
    std::vector<Layer> layers;  ///< 16 at most. Empty: the terrain's.
    std::vector<Cover> cover;   ///< 16 at most. They win over the terrain's.
    /// Names in VolumeDef::foliage. A type that any biome lists grows only in those that do.
    std::vector<std::string> plants;
};

/// One square of a tiled terrain.
struct Tile {
    std::int32_t x = 0, z = 0;  ///< Its middle lies this many tile sizes from the volume's centre.
    TileId id = {};             ///< In a layout, zero asks for the next free id.
    friend bool operator==(const Tile&, const Tile&) = default;
};

/// Cuts a terrain into square tiles, which may lie up to 16 million voxels or 5,000 km from its
/// centre. The volume's size then only says what a heightmap covers, and what a preset is scaled
/// to.
struct Tiling {
    static constexpr std::size_t max_tiles = 4096;  ///< The most tiles in one terrain.

    double size = 128;  ///< Metres, rounded to an even 8 to 2,048 voxels.
    /// Metres above the volume's centre; at most 4,096 voxels apart.
    double bottom = -32, top = 96;
    std::vector<Tile> tiles = {Tile{}};  ///< The tiles that exist at the start.
    /// If true, the ground ends at the volume's size along X and Z, as it would with no tiles. The
    /// outer tiles are cut off there, and none may lie wholly past it.
    bool trimmed = false;
};

/// Makes a part of the game's own mesh ground diggable. The terrain must be a copy of that ground;
/// see copy_ground. Karst then meshes only what players have changed, and MeshBatch::holes says
/// where the game must hide its own ground.
struct Patch {
    /// Metres along the sides and the bottom that no edit changes; raised to two voxels if less.
    double margin = 1.5;
};

/// Ground under the open sky: from a preset, a heightmap, formulas or a game's generator.
struct Terrain {
    Preset preset = Preset::flat;  ///< Used unless there is a heightmap or a generator.
    std::uint64_t seed = 0;        ///< Equal seeds give equal ground.
    std::shared_ptr<const Heightmap> heightmap;  ///< Takes the place of the preset.
    /// The ground is `height_offset + height_scale × sample` metres above the centre. If both are
    /// unset, the heightmap's range is fitted into the volume. Otherwise an unset scale is 1, and
    /// an unset offset 0.
    std::optional<double> height_scale, height_offset;
    /// Strata from the top down, above the fill; 16 at most. With neither layers nor a fill, the
    /// ground is grass over dirt over stone, plus the preset's own cover, as far as the palette has
    /// those materials.
    std::vector<Layer> layers;

    double base_level = 0;  ///< Metres that all of the ground is raised by.
    /// For a preset: roughly the metres from low ground to high, and from one hill to the next.
    /// Unset: chosen to suit the volume's size.
    std::optional<double> relief, feature_size;
    Detail detail = {};                  ///< Added to a preset or a heightmap. Off by default.
    std::vector<Cover> cover;            ///< 16 at most. Where two apply, the later wins.
    std::vector<WeightMap> weight_maps;  ///< 16 at most. They win over the cover.
    std::optional<Caves> caves;          ///< Unset: no caves.
    /// The material of the two lowest layers of voxels, which no cave opens. One of hardness 0
    /// makes a floor that nobody digs through. Empty: no special material.
    std::string bottom;

    /// A name in WorldOptions::generators, which takes the place of the preset.
    std::string generator;
    std::string generator_settings;  ///< Free text for the generator; Karst does not parse it.
    /// Sets `height` or `density`, and `material`, in the language of docs/formulas.md. It has the
    /// preset or the heightmap as `ground`.
    std::string formula;
    std::vector<FormulaMap> formula_maps;  ///< 16 at most.
    std::vector<Biome> biomes;             ///< 16 at most.
    /// If true, the terrain reaches 16 million voxels or 5,000 km from its centre along X and Z,
    /// whatever the volume's size says.
    bool endless = false;
    std::optional<Tiling> tiling;  ///< If set, only the listed tiles have ground.
    std::optional<Patch> patch;  ///< If set, the terrain may be 8,192 voxels long, and has no LOD.
    /// Roads, rivers and tunnels, over any of the above. Where two cross, the later wins.
    std::vector<Spline> splines;
};

/// The form of a Block, or of an Interior and its cavity.
enum class BlockShape {
    box,        ///< Fills the whole size.
    ellipsoid,  ///< Touches the middle of each of the six sides.
    cylinder,   ///< Stands along the volume's Y axis.
};

/// A simple solid that fills its volume.
struct Block {
    BlockShape shape = BlockShape::box;  ///< It is stretched to VolumeDef::size.
};

/// A voxelized triangle mesh, with the centre of its bounds at the volume's centre. It sets the
/// volume's size, which may be up to 2³⁰ voxels.
struct MeshSolid {
    std::shared_ptr<const TriangleMesh> mesh;  ///< It must not change once it has been used.
    double scale = 1;                          ///< Metres for each of the mesh's units.
    /// If set, scales the longest side to this many metres, in place of `scale`.
    std::optional<double> fit;
    /// Metres, up to 8 voxels. Thinner parts and open sheets are thickened to this, and to at least
    /// 1.8 voxels. At 0, parts that pass between voxels are lost.
    double min_thickness = 0;
    /// Precomputed voxels, set by read_pack. They are ignored if any other setting has changed.
    std::shared_ptr<const std::vector<std::byte>> cooked;
};

/// A player's private body of rock, such as a mine, with a cavity in it. See Layout::interiors.
struct Interior {
    BlockShape shape = BlockShape::box;  ///< The outer form, stretched to VolumeDef::size.
    Vec3 cavity = {6, 4, 6};             ///< The cavity's full width, height and depth, in metres.
    BlockShape cavity_shape = BlockShape::box;  ///< Stretched to `cavity`.
    Vec3 cavity_centre = {};  ///< Metres from the volume's centre, along the volume's axes.
    /// The metres of outer shell that no edit changes, and that hold up the rest; raised to two
    /// voxels if less.
    double wall = 1;
    /// Whether other players may enter, unless their DiggerDef::can_visit decides.
    bool open_to_guests = false;
    bool guests_may_edit = false;  ///< Whether players other than the owner may change its rock.
};

/// Pockets of ore.
struct Vein {
    std::string material;    ///< A name in the volume's palette.
    double size = 2;         ///< Roughly the metres across one pocket.
    double share = 0.02;     ///< The fraction of deep enough rock that is ore, 0.0001 to 1.
    double min_depth = 0;    ///< Ore appears only where there is rock this many metres above it.
    std::uint64_t seed = 0;  ///< Equal seeds give equal pockets.
};

}  // namespace karst
