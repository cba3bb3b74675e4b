#pragma once

#include "mover/mover_queries.hpp"

namespace karst::detail {

constexpr WorldPos above(WorldPos point, double height) { return point + Vec3{.y = height}; }

/// How a mover's body meets its surroundings. It feels its way with rays, which tell floor, walls
/// and ceiling apart where an overlap gives only the deepest of them. The knee is at the height of
/// a step: what is below it is floor, and what is above it a wall.
class BodyProbe {
public:
    /// What the feet would rest on.
    struct Floor {
        double height = 0;
        Vec3 normal;
        VolumeId volume;
    };
    /// A place from which the walls have pushed the body.
    struct Fit {
        WorldPos feet;
        double squeeze = 0;  ///< Metres by which it is still in one.
    };

    BodyProbe(MoverQueries& land, const MoverDef& def) : land_(land), def_(def) {}

    /// Metres by which the body may be in a wall.
    double slack() const { return 0.06 * def_.radius; }

    /// From the knee down to `depth` below the feet.
    std::optional<Floor> floor(WorldPos feet, double depth);
    /// Whether it is a slope that the body cannot walk up, and not the edge of a step.
    bool is_too_steep(WorldPos feet, const Floor& floor);
    /// The free space over the head, up to `limit`. Negative if rock is in the body's axis.
    double headroom(WorldPos feet, double limit);
    bool fits(WorldPos feet) { return headroom(feet, 0) >= 0; }

    /// The level move that frees the body from the wall that it is deepest in; zero if in none.
    Vec3 wall_push(WorldPos feet);
    /// `push` is the wall_push there.
    Fit pushed_out(WorldPos feet, Vec3 push);
    /// Where the feet land on top of a blocky volume's cube that stands as a wall ahead of them.
    /// None if there is no such cube, it is too high, or there is no room on it.
    std::optional<WorldPos> place_on_cube(WorldPos feet, Vec3 ahead);

    /// `feet` itself, or if the body is buried there, the nearest place where it is free. It looks
    /// up as far as it must, and to the sides and down as far as `reach`.
    WorldPos free_place(WorldPos feet, double reach);
    /// Where the body comes out on top, if a terrain is over it and nothing under it.
    std::optional<WorldPos> place_on_terrain_above(WorldPos feet);

private:
    Vec3 rock_push(WorldPos feet);
    Vec3 plant_push(WorldPos feet);
    std::optional<WorldPos> room_at(WorldPos feet);
    double shoulder() const { return def_.height - def_.radius / 2; }

    MoverQueries& land_;
    const MoverDef& def_;
};

}  // namespace karst::detail
