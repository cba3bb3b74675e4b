#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <karst/edit.hpp>
#include <karst/foliage.hpp>
#include <karst/geometry.hpp>
#include <karst/ground.hpp>
#include <karst/material.hpp>
#include <karst/object.hpp>
#include <karst/style.hpp>
#include <karst/water.hpp>

namespace karst {

/// The sides of a volume, along its own axes.
enum class Face {
    min_x,   ///< The side that faces −X.
    max_x,   ///< The side that faces +X.
    bottom,  ///< The side that faces −Y.
    top,     ///< The side that faces +Y.
    min_z,   ///< The side that faces −Z.
    max_z,   ///< The side that faces +Z.
};

/// A box along a volume's own axes. Rock inside it holds up all rock that is joined to it.
struct AnchorBox {
    Vec3 offset = {};       ///< Metres from the volume's centre to the box's.
    Vec3 size = {1, 1, 1};  ///< Full edge lengths, in metres.
};

/// What becomes of the parts that break off a volume, and off its fragments in turn.
struct Breakage {
    /// True: each part is a real fragment, which is replicated and can be carved again. False:
    /// parts are cosmetic debris, which each machine makes for itself. Unset: true for an object,
    /// and for a volume whose palette has a material with a strength.
    std::optional<bool> break_off;
    /// Seconds until a part vanishes. With 0 it stays, and is saved. Unset: 0, or 6 for cosmetic
    /// debris.
    std::optional<double> lifetime;
    std::int64_t min_voxels = 8;  ///< A smaller part vanishes.
    int max_count = 256;          ///< The most parts at one time, up to 4,096. The oldest vanish.
    bool is_passable = false;     ///< Whether queries, and so characters, pass through them.
};

/// Says what holds a volume's rock up. Rock that an edit cuts off from every anchor, its own and
/// those of the static volumes that it touches, leaves the volume as a Fragment.
struct Collapse {
    std::vector<Face> faces = {Face::bottom};  ///< The outermost layer of each is an anchor.
    std::vector<AnchorBox> boxes;              ///< The rock in each is an anchor; 256 at most.
    /// A loose part with more voxels stays where it is, except in an object. 0 turns collapse off;
    /// 2²⁶ at most. Unset: a part of any size falls, and one of over 2²⁰ voxels does so in pieces
    /// during the next updates.
    std::optional<std::int64_t> max_voxels;
    Breakage fragments = {};  ///< What becomes of the rock that falls.
};

/// The shape of a player's tool, and which parts of ToolShape::size it uses.
enum class ToolForm {
    sphere,     ///< The width is its diameter.
    ellipsoid,  ///< Uses width, height and length.
    box,        ///< Uses width, height and length.
    cylinder,   ///< Lies along the aim; uses width and length.
    capsule,    ///< Lies along the aim; uses width and length.
};

/// What one use of a player's tool digs, builds or paints.
struct ToolShape {
    ToolForm form = ToolForm::sphere;  ///< It is turned to follow the aim.
    /// Full width, height and length along the aim, in metres. Unset: 2 m or four voxels, whichever
    /// is more. A sphere with no size and no offset digs a tunnel for a player who walks on.
    std::optional<Vec3> size;
    double offset = 0;         ///< Metres along the aim, from the target to the shape's centre.
    int power = 1;             ///< A dig counts as this many hits, 1 to 255.
    Smoothing smoothing = {};  ///< Applied to digs. Off by default.
};

/// Defines a volume: a box of voxels with its own position, voxel size and materials.
struct VolumeDef {
    std::string name;  ///< 1 to 255 bytes, unique in the layout: its key in a save.
    /// The ground before any edit.
    std::variant<Terrain, Block, MeshSolid, Interior, Remnant> base = Terrain{};
    WorldPos position = {};  ///< Where the volume's centre lies.
    Rotation rotation = {};  ///< About the centre.
    /// Full edge lengths in metres, rounded to 1 to 4,194,304 voxels each.
    Vec3 size = {128, 64, 128};
    double voxel_size = 0.5;  ///< Metres, 0.001 to 1,000.
    /// The material of all rock that nothing else names. Empty: stone, or else the palette's first.
    std::string fill;
    std::vector<MaterialDef> materials;  ///< Its own palette. Empty: the layout's.
    std::vector<FoliageDef> foliage;     ///< 255 types at most.
    Collapse collapse = {};              ///< What holds the rock up, and how it breaks.
    ToolShape tool = {};                 ///< For diggers whose DiggerDef::tool is unset.
    MeshStyle style = {};                ///< Smooth, sharp or blocky meshes.
    /// False turns LOD off: all is at full detail, out to 4,096 voxels from a viewer.
    bool levels_of_detail = true;
    /// No ground is drawn at a higher LOD, 0 to 8. Level n has voxels 2ⁿ times as large, and the
    /// volume is seen out to 4,096 of the coarsest ones.
    int coarsest_level = 8;
    /// If false, the whole volume has visual and collision meshes wherever the viewers are, at full
    /// detail if there is no viewer. It may then have at most 2³¹ voxels.
    bool streamed = true;
    std::vector<Vein> veins;  ///< 16 at most. Where two meet, the later wins.
    /// The edits that the volume starts with, and that a reset restores: bytes from
    /// World::export_edits for the same ground.
    std::shared_ptr<const std::vector<std::byte>> sculpting;
    bool casts_shadows = true, receives_shadows = true;  ///< For the renderer.
    std::optional<Object> object;  ///< If set, the volume is a destructible object.
    /// A bit mask of physics layers, passed on to the volume's pieces and fragments.
    std::uint32_t collision_layer = 1;
    std::string tag;  ///< Free text for the game. Fragments inherit it.
};

/// A box in which players cannot change the ground. The game's own edits still can.
struct ProtectedRegion {
    static constexpr std::size_t max_regions = 4096;  ///< The most regions in one world.

    std::string name;  ///< 1 to 255 bytes, unique in the world.
    Box box = {};      ///< Voxels up to one voxel outside it are protected too.
};

/// The level that a world starts from. A client gets it from the server.
struct Layout {
    std::vector<MaterialDef> materials;  ///< 255 at most. Empty: default_materials().
    std::vector<VolumeDef> volumes;      ///< They get ids from 1, in this order.
    /// Types of interior, each with an Interior as its base. A player who enters one gets a volume
    /// of their own, named TYPE:OWNER, at a free place below all other volumes.
    std::vector<VolumeDef> interiors;
    std::vector<ProtectedRegion> protected_regions;  ///< Clients are not told of them.
    WaterDef water = {};                             ///< The sea, and lakes, springs and drains.
};

}  // namespace karst
