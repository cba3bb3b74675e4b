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

namespace karst {

/// The sides of a volume, along its own axes.
enum class Face { min_x, max_x, bottom, top, min_z, max_z };

/// A box along a volume's own axes.
struct AnchorBox {
    Vec3 offset = {};  ///< From the volume's centre to the box's.
    Vec3 size = {1, 1, 1};
};

/// What becomes of the parts that break off a volume, and off its fragments in turn.
struct Breakage {
    /// If so, each is a volume of its own that is replicated and can be carved again. If not, it is
    /// cosmetic debris, which each machine makes for itself. None: on for an object.
    std::optional<bool> break_off;
    /// Seconds; 0 keeps them, and then they are saved. None: 0, or for cosmetic debris 6.
    std::optional<double> lifetime;
    std::int64_t min_voxels = 8;  ///< A smaller part vanishes.
    int max_count = 256;          ///< Past so many, up to 4,096, the oldest vanish.
    bool is_passable = false;     ///< Whether queries, and so characters, pass through them.
};

/// Rock that an edit cuts off from every anchor leaves the volume as a Fragment.
struct Collapse {
    std::vector<Face> faces = {Face::bottom};  ///< The outermost layer of each is an anchor.
    std::vector<AnchorBox> boxes;              ///< The rock in each is an anchor; 256 at most.
    /// More than this in one part stays where it is, unless it is of an object. 0 turns collapse
    /// off; 2²⁶ at most.
    std::int64_t max_voxels = 1 << 20;
    Breakage fragments = {};
};

enum class ToolForm { sphere, ellipsoid, box, cylinder, capsule };

/// What one use of a player's tool digs, builds or paints.
struct ToolShape {
    ToolForm form = ToolForm::sphere;
    /// Whole width, height and length along the aim. A sphere takes the width; a cylinder or a
    /// capsule the width and the length. None: 2 m or four voxels, whichever is more.
    std::optional<Vec3> size;
    double offset = 0;  ///< Metres along the aim, from the target to the shape's centre.
    int power = 1;      ///< As in Dig.
    Smoothing smoothing = {};
};

struct VolumeDef {
    std::string name;  ///< 1 to 255 bytes, unique in the layout: its key in a save.
    std::variant<Terrain, Block, MeshSolid, Interior, Remnant> base = Terrain{};
    WorldPos position = {};  ///< Its centre.
    Rotation rotation = {};
    Vec3 size = {128, 64, 128};          ///< Whole edges, rounded to 1 to 4,194,304 voxels each.
    double voxel_size = 0.5;             ///< Metres, 0.001 to 1,000.
    std::string fill;                    ///< Empty: stone, or else the palette's first material.
    std::vector<MaterialDef> materials;  ///< Its own palette. Empty: the layout's.
    std::vector<FoliageDef> foliage;     ///< 255 types at most.
    Collapse collapse = {};
    ToolShape tool = {};  ///< For the diggers that have none of their own.
    MeshStyle style = {};
    /// If not, all is at full detail, out to 4,096 voxels from a viewer.
    bool levels_of_detail = true;
    /// If not, all of it has visuals and collision wherever the viewers are, and with none it is at
    /// full detail. It may then have 2³¹ voxels.
    bool streamed = true;
    std::vector<Vein> veins;  ///< 16 at most. Where two meet, the later wins.
    /// The edits that it starts with, and that a reset brings back: what World::export_edits gave
    /// for the same ground.
    std::shared_ptr<const std::vector<std::byte>> sculpting;
    bool casts_shadows = true, receives_shadows = true;  ///< For the renderer.
    std::optional<Object> object;
    /// Of collision, a bit for each. Its pieces and fragments have it too.
    std::uint32_t collision_layer = 1;
    std::string tag;  ///< The game's own. Its fragments have it too.
};

/// A box that no player's act changes. The game's own edits do.
struct ProtectedRegion {
    static constexpr std::size_t max_regions = 4096;

    std::string name;  ///< 1 to 255 bytes, unique in the world.
    Box box = {};
};

/// All that a world starts from. A client gets it from the server.
struct Layout {
    std::vector<MaterialDef> materials;  ///< 255 at most. Empty: default_materials().
    std::vector<VolumeDef> volumes;
    /// Types of interior, each with an Interior for its base. An owner who enters one gets a volume
    /// of their own, called TYPE:OWNER, at a free place under all other volumes.
    std::vector<VolumeDef> interiors;
    std::vector<ProtectedRegion> protected_regions;  ///< They stay on the server.
};

}  // namespace karst
