#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <karst/export.h>
#include <karst/edit.hpp>
#include <karst/layout.hpp>
#include <karst/result.hpp>

namespace karst {

namespace detail {
struct WorldParts;
}

/// What a player asks a Digger to do.
enum class Tool {
    dig,     ///< Hits the rock at the target with the tool's shape.
    build,   ///< Fills the tool's shape with rock. Needs DiggerDef::may_build.
    paint,   ///< Changes the material in the tool's shape. Needs DiggerDef::may_paint.
    sculpt,  ///< Makes one brush stroke. Needs DiggerDef::may_sculpt.
    undo,    ///< Takes back the player's own latest edit. Needs DiggerDef::may_undo.
    redo,    ///< Makes the player's latest undone edit again. Needs DiggerDef::may_undo.
    enter,   ///< Moves the player into an interior, with a Teleport event.
    leave,   ///< Moves them back to where they entered, with a Teleport event. No rule forbids it.
};

/// How a digger picks the point at which its tool works.
enum class Targeting {
    aim,   ///< Where a raycast from the eye hits the ground, within reach.
    body,  ///< Next to the body, on the side that the player aims to, even in open air.
};

/// What a player is about to change, as a Rule sees it.
struct Attempt {
    AuthorId author;  ///< The player's digger; World::owner_of gives their account.
    VolumeId volume;  ///< The volume that would change. Zero for a PlayerAction.
    /// Encloses all that may change, including rock that would fall or start to move.
    Bounds bounds;
};

/// The game's own permission check: true allows the attempt. It may query the world, but must not
/// change it.
using Rule = std::function<bool(const Attempt&)>;

/// A player's request to enter another player's interior.
struct Visit {
    std::string guest, owner;  ///< Owner ids, as given to World::add_digger.
    std::string type;          ///< The name of an entry in Layout::interiors.
};

/// Makes building cost a resource that digging earns. Gain and cost are per edit, whatever its
/// size.
struct SupplyDef {
    double gain = 1;            ///< Earned by a dig or an explosion that removes rock.
    double cost = 1;            ///< Spent by a build or a brush stroke that adds rock.
    double start = 0;           ///< What a new player has.
    std::optional<double> cap;  ///< The most that a player can hold. Unset: no limit.
};

/// A player's sculpting brush. Each use of the tool is one stroke.
struct BrushDef {
    double radius = 2, strength = 0.25, falloff = 1;  ///< As the Sculpt fields of these names.
};

/// One player's tool, permissions and rate limits.
struct DiggerDef {
    double reach = 6;                      ///< Metres from the eye, above 0.
    Targeting targeting = Targeting::aim;  ///< How the tool finds its target.
    double pitch_offset = 0;               ///< Degrees by which the aim is raised, -90 to 90.
    std::optional<ToolShape> tool;         ///< Unset: the VolumeDef::tool of the volume aimed at.
    BrushDef brush = {};                   ///< Used by Tool::sculpt.

    /// Permission for that tool; without it a use fails with not_allowed. `may_undo` covers redo.
    bool may_build = false, may_paint = false, may_sculpt = false, may_undo = false;
    /// The names of the materials that the player may use. Empty: any.
    std::vector<std::string> build_materials, paint_materials;
    /// The game's permission checks. Unset: allowed anywhere. Painting asks `can_build`, and
    /// sculpting asks both. An undo or a redo asks `can_dig` if it removes rock, and `can_build` if
    /// it adds any.
    Rule can_dig, can_build;

    double interval = 0;  ///< The cooldown between digs or builds, in seconds of the world's clock.
    double max_rate = 20;  ///< The most uses of any tool per second, above 0.
    int burst = 3;         ///< Uses that may come at once, 1 or more.

    /// Unset: building is free. If set, the player's edits cannot be undone.
    std::optional<SupplyDef> supply;
    bool may_carve = true;  ///< Whether the player's edits affect objects and fragments.
    bool may_enter = true;  ///< Whether the player may use Tool::enter.
    /// Decides whether the player may enter another's interior. Unset: Interior::open_to_guests
    /// decides.
    std::function<bool(const Visit&)> can_visit;
    /// Metres from the eye within which a thing that the player throws may change the ground. The
    /// game must enforce it. It is not sent to clients.
    double throw_reach = 30;
    /// Whether the player may give ToolRequest::point, and so work on rock that they cannot see.
    bool may_pick_point = false;
};

/// One use of a player's tool, for Digger::use or Client::use.
struct ToolRequest {
    Tool tool = Tool::dig;  ///< Decides which of the other fields are read.
    Vec3 aim = {0, 0, -1};  ///< The direction from the eye, of any length above 0.
    /// The material to build or paint with. Empty: the first that the digger lists; if it lists
    /// none, a build uses the material aimed at, and paint restores the original material.
    std::string material;
    /// The brush to sculpt with. Flatten uses the plane aimed at; a ramp starts at the player's
    /// feet.
    Brush brush = Brush::raise;
    std::string interior;  ///< The type of interior to enter. Empty: the layout's first.
    /// The owner id of the interior to enter. Empty: the player's own, which is created on first
    /// use.
    std::string owner;
    /// Where to dig, build, paint or sculpt, in place of where the aim meets the ground. It must be
    /// within reach, and needs DiggerDef::may_pick_point.
    std::optional<WorldPos> point;
};

/// Something that the game does for a player, such as throwing a grenade or dropping a boulder, to
/// be checked against the player's rules.
struct PlayerAction {
    /// `dig` or `build`: the tool whose rules apply. A build costs supply; a dig earns none.
    Tool tool = Tool::dig;
    /// The space that the action affects, checked against reach, protected regions and the game's
    /// rules. Unset: not known yet.
    std::optional<Sphere> place;
    std::string material;     ///< For a build: checked against DiggerDef::build_materials.
    bool needs_reach = true;  ///< Whether some of `place` must be within reach of the eye.
    bool is_paced = true;     ///< Whether it counts as a use, for `interval` and `max_rate`.
};

/// What a tool is aimed at, for a HUD or a preview.
struct Target {
    VolumeId volume;             ///< The volume that the tool would edit.
    MaterialId material;         ///< Zero if Targeting::body finds no rock there.
    WorldPos point = {};         ///< Where the tool would work.
    Vec3 normal = {};            ///< The direction out of the ground at `point`.
    Edit edit;                   ///< What using the tool would do, with its shape.
    Result<EditResult> outcome;  ///< What World::preview returns for `edit`.
};

/// A player's tool, on a server or in a single-player world. It finds what the player aims at, and
/// edits there under the player's rules. World::add_digger makes one. Once its world is destroyed,
/// its calls fail with not_found.
class KARST_API Digger {
public:
    Digger(Digger&& other) noexcept;
    Digger& operator=(Digger&& other) noexcept;
    ~Digger();

    /// The id that events and the undo history give this player's edits.
    AuthorId author() const;

    /// The rules in force, including the owner's saved changes.
    const DiggerDef& def() const;
    /// Changes the rules. The changed settings are saved for the digger's owner. Turning supply on
    /// or off clears the player's undo history, and gives them the starting supply.
    Result<> set_def(const DiggerDef& def);

    /// What the player has to build with; 0 while building is free.
    double supply() const;
    /// Sets the supply, limited to SupplyDef::cap. not_allowed while building is free.
    Result<> set_supply(double supply);

    /// Sets the player's position; call it each frame. No player's edit and no undo puts rock into
    /// `body`.
    Result<> place(const Capsule& body, WorldPos eye);

    /// Where the player was last placed or teleported to; at first, the owner's last known
    /// position.
    std::optional<Capsule> body() const;
    /// The interior that the player is in; zero if outside.
    VolumeId interior() const;

    /// Uses a tool. If a rule refuses it, the error says which.
    Result<EditResult> use(const ToolRequest& request);
    /// Tells what `use` would hit and do, and changes nothing. Only for tools that aim.
    /// out_of_reach if there is no target.
    Result<Target> target(const ToolRequest& request) const;

    /// Whether the player's rules allow an action now. It changes nothing.
    Result<> check(const PlayerAction& action) const;
    /// Does what `check` does, then counts the action against the rate limits and takes its supply
    /// cost.
    Result<> charge(const PlayerAction& action);

private:
    friend class World;
    friend class Server;
    Digger(std::weak_ptr<detail::WorldParts> world, AuthorId author)
        : world_(std::move(world)), author_(author) {}

    std::weak_ptr<detail::WorldParts> world_;
    AuthorId author_;
};

}  // namespace karst
