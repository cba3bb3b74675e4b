#pragma once

#include <functional>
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

/// Undo and redo are of the player's own steps. Enter and leave go into an interior and back to
/// the same spot, each with a Teleport event. Nothing stands in the way of leaving.
enum class Tool { dig, build, paint, sculpt, undo, redo, enter, leave };

enum class Targeting {
    aim,   ///< Where the aim from the eye meets the ground, within reach.
    body,  ///< Against the body, on the side that it aims to, whether or not rock is there.
};

/// What a player is about to do to one volume; for a PlayerAction, to none.
struct Attempt {
    AuthorId author;
    VolumeId volume;
    Bounds bounds;  ///< Holds all that may change: also what would fall, or be set moving.
};

/// The game's own rule. It may query the world, but not change it.
using Rule = std::function<bool(const Attempt&)>;

/// A player who asks into an interior of another's.
struct Visit {
    std::string guest, owner;  ///< Their owner ids.
    std::string type;
};

/// Dig to build. Gain and cost are for each edit, whatever its size.
struct SupplyDef {
    double gain = 1;  ///< For a dig or an explosion that opens rock.
    double cost = 1;  ///< For a build or a stroke that adds rock.
    double start = 0;
    std::optional<double> cap;
};

/// A player's brush. The fields are as in Sculpt; each use is one stroke.
struct BrushDef {
    double radius = 2, strength = 0.25, falloff = 1;
};

struct DiggerDef {
    double reach = 6;  ///< Metres from the eye, above 0.
    Targeting targeting = Targeting::aim;
    double pitch_offset = 0;        ///< Degrees by which the aim is raised, -90 to 90.
    std::optional<ToolShape> tool;  ///< None: that of the volume aimed at.
    BrushDef brush = {};

    bool may_build = false, may_paint = false, may_sculpt = false, may_undo = false;
    std::vector<std::string> build_materials, paint_materials;  ///< Empty: any.
    /// None: anywhere. Painting asks `can_build`, and sculpting asks both. An undo or a redo asks
    /// `can_dig` if it takes rock away, and `can_build` if it brings any.
    Rule can_dig, can_build;

    double interval = 0;   ///< Seconds of the world's clock from one dig or build to the next.
    double max_rate = 20;  ///< Uses of any tool in a second, above 0.
    int burst = 3;         ///< Uses that may come at once, 1 or more.

    /// None: building is free. With one, the player's edits make no steps to undo.
    std::optional<SupplyDef> supply;
    bool may_carve = true;  ///< Whether their edits reach objects and fragments.
    bool may_enter = true;
    std::function<bool(const Visit&)> can_visit;  ///< None: if the type is `open_to_guests`.
    /// Metres from the eye within which what the player throws may change the ground. The game
    /// applies it. Like the game's own rules, it stays on the server.
    double throw_reach = 30;
};

struct ToolRequest {
    Tool tool = Tool::dig;
    Vec3 aim = {0, 0, -1};  ///< Of any length above 0.
    /// To build or paint with. Empty: the first that the digger lists; if it lists none, a build
    /// takes the material aimed at, and paint brings back the base's.
    std::string material;
    /// To sculpt with. It flattens to the plane aimed at, and a ramp begins at the player's feet.
    Brush brush = Brush::raise;
    std::string interior;  ///< The type to enter. Empty: the layout's first.
    std::string owner;     ///< Whose. Empty: the player's own, which is made if there is none.
};

/// What a player does by the game's own means, such as throwing a grenade or dropping a boulder.
struct PlayerAction {
    /// `dig` or `build`: the tool whose rules count. A build costs supply; a dig gains none.
    Tool tool = Tool::dig;
    /// What it takes up, for reach, protected regions and the game's rules. None: not known yet.
    std::optional<Sphere> place;
    std::string material;     ///< Of a build, for `build_materials`.
    bool needs_reach = true;  ///< Whether some of `place` must be within reach of the eye.
    bool is_paced = true;     ///< Whether it counts as a use, for `interval` and `max_rate`.
};

/// What a tool is aimed at, for a HUD or a preview.
struct Target {
    VolumeId volume;
    MaterialId material;  ///< None if there is no rock at a target against the body.
    WorldPos point = {};
    Vec3 normal = {};
    Edit edit;                   ///< What using the tool would do, with its shape.
    Result<EditResult> outcome;  ///< As from World::preview.
};

/// A player's tool, on the authority. It finds what the player aims at, and edits under the
/// player's rules. World::add_digger makes one; it must go before its world does.
class KARST_API Digger {
public:
    Digger(Digger&& other) noexcept;
    Digger& operator=(Digger&& other) noexcept;
    ~Digger();

    AuthorId author() const;

    const DiggerDef& def() const;
    /// The settings that this changes are its owner's from then on. Turning supply on or off
    /// forgets the player's steps, and gives the starting supply.
    Result<> set_def(const DiggerDef& def);

    /// 0 while building is free.
    double supply() const;
    /// It is cut down to the cap. not_allowed while building is free.
    Result<> set_supply(double supply);

    /// Says where the player is. No player's edit and no undo puts rock into the body.
    Result<> place(const Capsule& body, WorldPos eye);

    /// Where it was last placed or teleported to; at first, where its owner was last.
    std::optional<Capsule> body() const;
    /// The interior that it is in, or none.
    VolumeId interior() const;

    /// The error of a refusal says which rule stood in the way.
    Result<EditResult> use(const ToolRequest& request);
    /// Changes nothing. out_of_reach if there is no target; only for the tools that aim.
    Result<Target> target(const ToolRequest& request) const;

    /// Whether the player's rules allow an action now. It changes nothing.
    Result<> check(const PlayerAction& action) const;
    /// Checks it, and takes the pace and the supply that it costs.
    Result<> charge(const PlayerAction& action);

private:
    friend class World;
    friend class Server;
    Digger(detail::WorldParts& world, AuthorId author) : world_(&world), author_(author) {}

    detail::WorldParts* world_;
    AuthorId author_;
};

}  // namespace karst
