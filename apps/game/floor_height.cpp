#include "game/floor_height.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

namespace karst::game {
namespace {

constexpr Vec3 up = {0, 1, 0};
constexpr double diagonal = std::numbers::sqrt2 / 2;
constexpr std::array<Vec3, 8> compass = {{{1, 0, 0},
                                          {-1, 0, 0},
                                          {0, 0, 1},
                                          {0, 0, -1},
                                          {diagonal, 0, diagonal},
                                          {-diagonal, 0, -diagonal},
                                          {diagonal, 0, -diagonal},
                                          {-diagonal, 0, diagonal}}};

bool fits(const WalkableGround& land, WorldPos feet) { return headroom(land, feet, 0) >= 0; }

}  // namespace

std::optional<double> floor_height(const WalkableGround& land, WorldPos feet, double depth) {
    // The rim of the sole bridges holes that are narrower than the body. It is curved as the
    // capsule is, and finds no hold on a wall.
    constexpr double rim_radius = 0.8 * body_radius;
    constexpr double rim_rise = 0.4 * body_radius;
    constexpr double least_rim_normal_y = 0.55;

    const WorldPos knee = above(feet, knee_height);
    std::optional<double> height;
    if (const auto hit = land.cast(knee, -up, knee_height + depth)) height = hit->point.y;
    for (const Vec3 side : std::span(compass).first<4>()) {
        const auto hit = land.cast(knee + side * rim_radius, -up, knee_height - rim_rise + depth);
        if (!hit || hit->distance == 0 || hit->normal.y < least_rim_normal_y) continue;
        const double rest = hit->point.y - rim_rise;
        height = std::max(height.value_or(rest), rest);
    }
    return height;
}

double headroom(const WalkableGround& land, WorldPos feet, double limit) {
    constexpr double knee_to_crown = body_height - knee_height;
    const auto hit = land.cast(above(feet, knee_height), up, knee_to_crown + limit);
    return hit ? hit->distance - knee_to_crown : limit;
}

Vec3 wall_push(const WalkableGround& land, WorldPos feet) {
    // Long enough to find a wall that faces the gap between two directions.
    constexpr double feeler = 1.1 * body_radius;

    if (land.is_clear({above(feet, knee_height), above(feet, eye_height), feeler})) return {};
    Vec3 push;
    double deepest = 0;
    for (const double height : {knee_height, (knee_height + eye_height) / 2, eye_height}) {
        for (const Vec3 side : compass) {
            const auto hit = land.cast(above(feet, height), side, feeler);
            if (!hit) continue;
            const Vec3 away = normalized({hit->normal.x, 0, hit->normal.z});
            const double facing = -dot(away, side);
            // A feeler that only grazes the rock says little about how near it is.
            if (facing < 0.5) continue;
            const double depth = body_radius - hit->distance * facing;
            if (depth <= deepest) continue;
            deepest = depth;
            push = away * depth;
        }
    }
    return push;
}

std::optional<WorldPos> place_on_cube(const WalkableGround& land, WorldPos feet, Vec3 ahead) {
    constexpr double highest_cube = 1;
    const auto wall = land.cast(above(feet, knee_height), ahead, 2 * body_radius);
    if (!wall || !wall->volume) return std::nullopt;
    const Volume volume = *land.world().volume(wall->volume);
    const double edge = volume.def().voxel_size;
    const bool is_cube = volume.def().style.style == Style::blocky && edge > knee_height;
    if (!is_cube || edge > highest_cube) return std::nullopt;
    // Near enough for the rim of the sole to rest on it.
    WorldPos top = above(feet, edge) + ahead * (wall->distance - body_radius / 4);
    const auto height = floor_height(land, top, body_radius);
    if (!height || headroom(land, feet, edge) < *height - feet.y) return std::nullopt;
    top.y = *height;
    if (!fits(land, top) || wall_push(land, top) != Vec3{}) return std::nullopt;
    return top;
}

WorldPos free_place(const WalkableGround& land, WorldPos feet) {
    if (fits(land, feet)) return feet;
    // It ends, because volumes do. Growing strides get out of a mountain in a few dozen tries.
    for (double distance = 0.1;; distance *= 1.25) {
        if (fits(land, above(feet, distance))) return above(feet, distance);
        // Whoever is buried deep comes out on top, and not through the side of the volume.
        if (distance > body_height) continue;
        for (const Vec3 side : compass) {
            if (fits(land, feet + side * distance)) return feet + side * distance;
        }
    }
}

std::optional<WorldPos> standing_place(const WalkableGround& land, WorldPos feet) {
    feet = free_place(land, feet);
    const auto height = floor_height(land, feet, std::numeric_limits<double>::infinity());
    if (!height) return std::nullopt;
    return WorldPos{feet.x, *height, feet.z};
}

std::optional<WorldPos> returning_place(const WalkableGround& land,
                                        const std::optional<Capsule>& body) {
    const std::optional<WorldPos> place =
        body ? standing_place(land, feet_of(*body)) : std::nullopt;
    return place && !land.is_under_all(*place) ? place : std::nullopt;
}

WorldPos spawn_point(const WalkableGround& land, std::optional<WorldPos> spawn) {
    const std::vector<Volume> volumes = land.world().volumes();
    if (!spawn && !volumes.empty()) {
        const WorldPos centre = volumes.front().transform().position;
        spawn = WorldPos{centre.x, volumes.front().bounds().max.y, centre.z};
    }
    return spawn.value_or(WorldPos{});
}

WorldPos starting_place(const WalkableGround& land, std::optional<WorldPos> spawn) {
    const WorldPos place = spawn_point(land, spawn);
    return standing_place(land, place).value_or(place);
}

}  // namespace karst::game
