#pragma once

#include <functional>
#include <optional>

#include <karst/export.h>
#include <karst/query.hpp>
#include <karst/result.hpp>
#include <karst/shapes.hpp>
#include <karst/world_view.hpp>

namespace karst {

/// The size of a character, and how it moves.
struct MoverDef {
    double radius = 0.35;      ///< Of its capsule, 0.05 to 10 m.
    double height = 1.8;       ///< From its feet to the top of its head: 2 radii to 100 m.
    double eye_height = 1.62;  ///< Metres above its feet, up to `height`.
    /// Lower rock is a step, and higher rock a wall. From 0.6 radii to half of `height`.
    double step_height = 0.55;
    /// The steepest slope that it walks up, 10 to 80 degrees. A slope that rises by more than
    /// `step_height` within `radius` is a wall in any case.
    double max_slope = 55;
    double max_speed = 12;       ///< Metres a second along the level, up to 1,000.
    double jump_speed = 7;       ///< Metres a second, up to 1,000. The default clears 1.2 m.
    double gravity = 20;         ///< Metres a second squared, 0.01 to 1,000.
    double max_fall_speed = 50;  ///< Metres a second, 0.01 to 1,000.
    /// Its top speed in deep water, in metres a second, up to 1,000. Shallow water slows it less.
    double swim_speed = 3;
};

/// What a character wants to do in one step.
struct MoverInput {
    /// Metres a second. MoverDef::max_speed caps X and Z. Y counts only while it swims; with 0 it
    /// floats up until its eyes are above the water.
    Vec3 velocity = {};
    bool jump = false;  ///< It jumps if it is on the ground, or swims at the surface.
};

/// All that a Mover remembers. To predict, send it to the client and replay the later inputs.
struct MoverState {
    WorldPos feet = {};      ///< The lowest point of its capsule.
    double fall_speed = 0;   ///< Metres a second; negative while it rises.
    bool on_ground = false;  ///< Whether it stands on something.
    /// The volume or fragment that it stands on, or jumps above. Zero: none.
    VolumeId platform = {};
    /// `feet` in the platform's space. The next step first takes it to where that point is then.
    Vec3 foothold = {};
    bool is_swimming = false;  ///< Whether the water carries it.

    friend bool operator==(const MoverState&, const MoverState&) = default;
};

/// What a Mover collides with. By default, all rock and all plants that collide.
struct MoverObstacles {
    QueryFilter filter = {};  ///< As for a sweep.
    /// Casts a ray, whose direction has unit length, at the game's own geometry. The mover ignores
    /// a hit where a patch stands in for that geometry. Unset: there is none.
    std::function<std::optional<Hit>(const Ray&)> own_ground = {};
};

/// A kinematic character controller: it walks, jumps, swims, climbs steps and slopes, and rides
/// moving volumes. It reads voxels, so it needs no mesh and no physics engine. It is a plain value
/// that changes nothing in the world, and equal inputs on equal ground give the same bits
/// everywhere.
class KARST_API Mover {
public:
    /// At rest, and not yet on the ground. `step` checks the definition.
    explicit Mover(WorldPos feet = {}, const MoverDef& def = {}) : def_(def), state_{feet} {}

    /// Moves it for up to 60 seconds through a World or a WorldView. If it is buried, it is first
    /// put on the nearest free ground. If the call fails, the mover stays as it was.
    Result<> step(const WorldQueries& world, const MoverInput& input, double seconds,
                  const MoverObstacles& obstacles = {});
    /// Where it would stand if it were let go at `feet`, out of any rock that is there. None if
    /// there is no ground below. Use it to find a spawn point.
    Result<std::optional<WorldPos>> standing_place(const WorldQueries& world, WorldPos feet,
                                                   const MoverObstacles& obstacles = {}) const;

    /// Teleports it, and leaves it at rest.
    void move_to(WorldPos feet) { state_ = {feet}; }
    /// For a save, or for a client that predicts.
    const MoverState& state() const { return state_; }
    /// Goes on from a state that `state` gave. To change only the position, call `move_to`.
    void set_state(const MoverState& state) { state_ = state; }

    /// Its size, and how it moves.
    const MoverDef& def() const { return def_; }
    /// The lowest point of its capsule.
    WorldPos feet() const { return state_.feet; }
    /// For a camera, and for Digger::place.
    WorldPos eye() const { return state_.feet + Vec3{0, def_.eye_height, 0}; }
    /// For Digger::place and World::set_characters.
    Capsule body() const {
        return {state_.feet + Vec3{0, def_.radius, 0},
                state_.feet + Vec3{0, def_.height - def_.radius, 0}, def_.radius};
    }
    /// Whether it stands on something.
    bool on_ground() const { return state_.on_ground; }
    /// Whether the water carries it.
    bool is_swimming() const { return state_.is_swimming; }
    /// The offset by which its platform moved it in the last step.
    Vec3 carried() const { return carried_; }

private:
    MoverDef def_;
    MoverState state_;
    Vec3 carried_;
};

}  // namespace karst
