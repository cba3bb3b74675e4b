#include "game/walkable_ground.hpp"

#include <algorithm>

namespace karst::game {
namespace {

bool is_interior(const Volume& volume) {
    return std::holds_alternative<Interior>(volume.def().base);
}

}  // namespace

std::optional<Hit> WalkableGround::cast(WorldPos origin, Vec3 direction, double distance) const {
    // The world refuses a ray from beyond its range of coordinates, where there is no rock either.
    const auto rock = world_.ray({origin, direction, distance});
    if (!rock || ground_ == nullptr) return rock ? *rock : std::nullopt;
    const auto own = ground_->cast({origin, direction, *rock ? (*rock)->distance : distance});
    if (!own) return *rock;
    const Result<VolumeId> patch = world_.patch_at(own->point);
    return patch && *patch ? *rock : own;
}

MoverObstacles WalkableGround::obstacles() const {
    if (ground_ == nullptr) return {};
    return {.own_ground = [ground = ground_](const Ray& ray) { return ground->cast(ray); }};
}

SmokeObstacles WalkableGround::smoke_obstacles() const {
    if (ground_ == nullptr) return {};
    return [land = *this](WorldPos from, WorldPos to) {
        const auto hit = land.ground_->cast({from, normalized(to - from), length(to - from)});
        if (!hit) return false;
        const Result<VolumeId> patch = land.world_.patch_at(hit->point);
        return !patch || !*patch;
    };
}

bool WalkableGround::is_in_interior(WorldPos point) const {
    return std::ranges::any_of(world_.volumes(), [&](const Volume& volume) {
        const auto [min, max] = volume.bounds();
        return is_interior(volume) && min.x <= point.x && point.x <= max.x && min.y <= point.y &&
               point.y <= max.y && min.z <= point.z && point.z <= max.z;
    });
}

bool WalkableGround::is_under_all(WorldPos point) const {
    constexpr double depth = 50;
    if (view_ != nullptr) return false;
    if (ground_ != nullptr && point.y >= ground_->bounds().min.y - depth) return false;
    const auto is_above = [&](const Volume& volume) {
        return is_interior(volume) || point.y < volume.bounds().min.y - depth;
    };
    return std::ranges::all_of(world_.volumes(), is_above) && !is_in_interior(point);
}

}  // namespace karst::game
