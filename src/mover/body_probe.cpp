#include "mover/body_probe.hpp"

#include <array>
#include <limits>
#include <numbers>
#include <span>

#include "core/bounds.hpp"
#include "core/closest.hpp"

namespace karst::detail {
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

Vec3 level_direction(Vec3 v) { return normalized({v.x, 0, v.z}); }

}  // namespace

std::optional<BodyProbe::Floor> BodyProbe::floor(WorldPos feet, double depth) {
    // The rim of the sole bridges holes that are narrower than the body. It is curved as the
    // capsule is, and finds no hold on a wall.
    const double rim_radius = 0.8 * def_.radius;
    const double rim_rise = 0.4 * def_.radius;
    const double least_rim_normal_y = normalized({def_.step_height, def_.radius, 0}).y;

    const WorldPos knee = above(feet, def_.step_height);
    std::optional<Floor> highest;
    // A plant that reaches the knee is a wall, and pushes the body aside.
    auto middle = land_.cast_with_plants(knee, -up, def_.step_height + depth);
    if (middle && middle->plant.type && middle->distance == 0)
        middle = land_.cast(knee, -up, def_.step_height + depth);
    if (middle) highest = {middle->point.y, middle->normal, middle->volume};
    for (const Vec3 side : std::span(compass).first<4>()) {
        const auto hit = land_.cast_with_plants(knee + side * rim_radius, -up,
                                                def_.step_height - rim_rise + depth);
        if (!hit || hit->distance == 0 || hit->normal.y < least_rim_normal_y) continue;
        const double rest = hit->point.y - rim_rise;
        if (!highest || rest > highest->height) highest = {rest, hit->normal, hit->volume};
    }
    return highest;
}

// Such a slope rises above the knee within the run of the steepest one that can be walked.
bool BodyProbe::is_too_steep(WorldPos feet, const Floor& floor) {
    const double cosine = cos_degrees(def_.max_slope);
    const Vec3 uphill = -level_direction(floor.normal);
    if (floor.normal.y >= cosine || uphill == Vec3{}) return false;
    const double run = def_.step_height * cosine / sin_degrees(def_.max_slope);
    return land_.cast({feet.x, floor.height + def_.step_height, feet.z}, uphill, run).has_value();
}

double BodyProbe::headroom(WorldPos feet, double limit) {
    const double knee_to_crown = def_.height - def_.step_height;
    const auto hit = land_.cast(above(feet, def_.step_height), up, knee_to_crown + limit);
    return hit ? hit->distance - knee_to_crown : limit;
}

Vec3 BodyProbe::wall_push(WorldPos feet) {
    const Vec3 rock = rock_push(feet);
    const Vec3 plant = plant_push(feet);
    return dot(plant, plant) > dot(rock, rock) ? plant : rock;
}

Vec3 BodyProbe::rock_push(WorldPos feet) {
    // Long enough to find a wall that faces the gap between two directions.
    const double feeler = 1.1 * def_.radius;
    if (land_.is_clear({above(feet, def_.step_height), above(feet, shoulder()), feeler})) return {};

    const double span = shoulder() - def_.step_height;
    const int gaps = static_cast<int>(std::min(std::ceil(span / (1.6 * def_.radius)), 32.0));
    Vec3 push;
    double deepest = 0;
    for (int ring = 0; ring <= gaps; ++ring) {
        const WorldPos middle = above(feet, def_.step_height + span * ring / gaps);
        if (land_.is_clear_around(middle, feeler)) continue;
        for (const Vec3 side : compass) {
            const auto hit = land_.cast(middle, side, feeler);
            if (!hit) continue;
            const Vec3 away = level_direction(hit->normal);
            const double facing = -dot(away, side);
            // A feeler that only grazes the rock says little about how near it is.
            if (facing < 0.5) continue;
            const double depth = def_.radius - hit->distance * facing;
            if (depth <= deepest) continue;
            deepest = depth;
            push = away * depth;
        }
    }
    return push;
}

// A stem would slip between the feelers, so the body meets plants as an upright cylinder.
Vec3 BodyProbe::plant_push(WorldPos feet) {
    const LineSegment axis{up * def_.step_height, up * def_.height};
    const Bounds box = grown({feet + axis.from, feet + axis.to}, def_.radius);
    Vec3 push;
    double deepest = 0;
    for (const auto& [id, plant] : land_.plants_in(box)) {
        const Vec3 top = plant.to - feet;
        const Vec3 way = separation(Facet{plant.from - feet, top, top}, axis).way;
        if (std::abs(way.y) >= plant.radius) continue;
        const double apart = length({way.x, 0, way.z});
        const double depth =
            def_.radius + std::sqrt(plant.radius * plant.radius - way.y * way.y) - apart;
        if (depth <= deepest) continue;
        deepest = depth;
        push = (apart > 1e-9 ? level_direction(way) : compass[0]) * depth;
    }
    // One that is pushed out of a thick trunk must not pass through the rock beside it.
    if (deepest <= def_.radius) return push;
    for (const Vec3 side : {push / deepest, -push / deepest}) {
        if (!land_.cast(above(feet, shoulder()), side, deepest)) return side * deepest;
    }
    return {};
}

BodyProbe::Fit BodyProbe::pushed_out(WorldPos feet, Vec3 push) {
    // Each round frees the body from one wall; a corner has two or three.
    for (int round = 0; round < 4 && length(push) > 1e-6; ++round) {
        feet = feet + push;
        push = wall_push(feet);
    }
    return {feet, length(push)};
}

std::optional<WorldPos> BodyProbe::place_on_cube(WorldPos feet, Vec3 ahead) {
    const auto wall = land_.cast(above(feet, def_.step_height), ahead, 2 * def_.radius);
    const VolumeView* volume =
        wall && wall->volume ? land_.volume(wall->volume, wall->point) : nullptr;
    if (volume == nullptr || volume->style().style != Style::blocky) return {};
    const double edge = volume->frame().voxel_size();
    if (edge <= def_.step_height || edge > 2 * def_.step_height) return {};
    // Near enough for the rim of the sole to rest on it.
    WorldPos top = above(feet, edge) + ahead * (wall->distance - def_.radius / 4);
    const std::optional<Floor> cube = floor(top, def_.radius);
    if (!cube || headroom(feet, edge) < cube->height - feet.y) return {};
    top.y = cube->height;
    if (!fits(top) || wall_push(top) != Vec3{}) return {};
    return top;
}

/// There, or just beside it, if the whole body has room.
std::optional<WorldPos> BodyProbe::room_at(WorldPos feet) {
    if (!fits(feet)) return {};
    const Fit fit = pushed_out(feet, wall_push(feet));
    return fit.squeeze <= slack() && fits(fit.feet) ? std::optional(fit.feet) : std::nullopt;
}

WorldPos BodyProbe::free_place(WorldPos feet, double reach) {
    if (fits(feet)) return feet;
    // It ends, because the range of coordinates does. Growing strides get out of a mountain in a
    // few dozen tries.
    for (double distance = def_.radius / 3.5;; distance *= 1.25) {
        // Any other way out must lead to ground, and not through the side of the world.
        const auto ground_at = [&](Vec3 direction) -> std::optional<WorldPos> {
            const std::optional<WorldPos> room = room_at(feet + direction * distance);
            const auto under = room ? floor(*room, std::max(def_.height, distance)) : std::nullopt;
            if (!under) return {};
            const WorldPos landed{room->x, under->height, room->z};
            return fits(landed) ? landed : *room;
        };
        if (const auto ground = ground_at(up)) return *ground;
        if (const auto room = room_at(above(feet, distance))) return *room;
        if (distance > reach) continue;
        for (const Vec3 side : compass) {
            if (const auto ground = ground_at(side)) return *ground;
        }
        if (const auto ground = ground_at(-up)) return *ground;
    }
}

std::optional<WorldPos> BodyProbe::place_on_terrain_above(WorldPos feet) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const WorldPos knee = above(feet, def_.step_height);
    if (land_.cast(knee, -up, infinity)) return {};
    const auto roof = land_.cast(knee, up, infinity);
    const VolumeView* volume =
        roof && roof->volume ? land_.volume(roof->volume, roof->point) : nullptr;
    if (volume == nullptr || !volume->traits().has_lowest_layer ||
        volume->frame().to_voxels(knee).y >= volume->bounds().min.y)
        return {};
    return free_place(above(roof->point, -def_.step_height - slack()), 0);
}

}  // namespace karst::detail
