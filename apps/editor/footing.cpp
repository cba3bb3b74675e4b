#include "editor/footing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "game/mesh_ground.hpp"

namespace karst::editor {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();
/// Metres by which a floor may differ and still be the same.
constexpr double same_floor = 0.02;
/// Points along each side of an underside.
constexpr int underside_points = 7;

Bounds bounds_of(const TriangleMesh& mesh) {
    const auto [left, right] = std::ranges::minmax(mesh.positions, {}, &Vec3::x);
    const auto [low, high] = std::ranges::minmax(mesh.positions, {}, &Vec3::y);
    const auto [back, front] = std::ranges::minmax(mesh.positions, {}, &Vec3::z);
    return {{left.x, low.y, back.z}, {right.x, high.y, front.z}};
}

/// Legs and posts would pass between the rays of a grid.
Underside underside_of_model(const SceneItem& thing, const MeshSolid& solid) {
    const Bounds box = bounds_of(*solid.mesh);
    const Vec3 size = box.max - box.min;
    const double scale =
        solid.fit ? *solid.fit / std::max({size.x, size.y, size.z, 1e-12}) : solid.scale;
    return Underside::of(*solid.mesh, Vec3{1, 1, 1} * scale, thing.transform.rotation);
}

}  // namespace

Ground::Ground(const WorldQueries& world, VolumeId volume)
    : world_(&world), filter_{.volumes = {volume}} {}

Ground::Ground(const WorldQueries& world, Things things, const Scene& scene) : world_(&world) {
    for (const SceneItem& thing : things) {
        if (thing.is_ground()) filter_.volumes.push_back(thing.volume);
    }
    if (scene.ground) mesh_ = std::make_shared<const game::MeshGround>(scene.ground);
}

std::optional<Hit> Ground::cast(const Ray& ray) const {
    if (filter_.volumes.empty()) return {};
    const auto hit = world_->ray(ray, filter_);
    return hit ? *hit : std::nullopt;
}

std::optional<double> Ground::mesh_floor(WorldPos from) const {
    if (!mesh_) return {};
    // It has no inside, so a point just under it counts as sunk.
    std::optional<Hit> hit = mesh_->cast({from + Vec3{.y = 0.5}});
    if (!hit || hit->point.y <= mesh_->bounds().min.y)
        hit = mesh_->cast({{from.x, mesh_->bounds().max.y + 1, from.z}});
    if (!hit) return {};
    const Result<VolumeId> patch = world_->patch_at(hit->point);
    return patch && *patch ? std::nullopt : std::optional(hit->point.y);
}

std::optional<double> Ground::floor(WorldPos from) const {
    const std::optional<Hit> under = cast({from});
    if (!under) return mesh_floor(from);
    double y = under->point.y;
    if (under->distance == 0) {
        const auto rock = world_->pierce({from, {0, 1, 0}}, unlimited, filter_);
        for (const Passage& passage : rock ? std::span(*rock) : std::span<const Passage>()) {
            if (passage.entry.point.y > y + same_floor) break;  // A roof, seen from the very floor.
            y = passage.exit.point.y;
            if (passage.emerges) break;
        }
    }
    return std::max(y, mesh_floor(from).value_or(y));
}

std::optional<double> Ground::floor_after(WorldPos old, Roofed roofed) const {
    const std::optional<double> nearest = floor(old + Vec3{.y = same_floor});
    if (roofed == Roofed::nearest || filter_.volumes.empty()) return nearest;
    if (nearest && roofed == Roofed::unless_moved && std::abs(*nearest - old.y) < same_floor)
        return nearest;
    if (nearest && sees_sky({old.x, *nearest, old.z})) return nearest;
    const auto top = world_->ground_height(old.x, old.z, filter_);
    return top && *top ? *top : nearest;
}

bool Ground::sees_sky(WorldPos floor) const {
    constexpr std::array<Vec3, 9> ways = {{{0, 1, 0},
                                           {1.4, 1, 0},
                                           {-1.4, 1, 0},
                                           {0, 1, 1.4},
                                           {0, 1, -1.4},
                                           {1, 1, 1},
                                           {1, 1, -1},
                                           {-1, 1, 1},
                                           {-1, 1, -1}}};
    return std::ranges::any_of(ways,
                               [&](Vec3 way) { return !cast({floor + Vec3{.y = 0.1}, way}); });
}

Underside Underside::of(const WorldQueries& world, const SceneItem& thing) {
    // A point is put a little over the ground, and a spring works from a little under it.
    if (!thing.is_volume()) return {{Vec3{}}, 1, thing.is_lake() ? unlimited : 1.25};
    const auto* solid = std::get_if<MeshSolid>(&thing.def.base);
    Underside under = solid != nullptr && solid->mesh ? underside_of_model(thing, *solid)
                                                      : Underside{.top = -unlimited};
    under.reach = std::max(0.3, thing.def.voxel_size);
    const auto& [min, max] = thing.box;
    const double inset = thing.def.voxel_size / 2;
    const QueryFilter own{.volumes = {thing.volume}};
    for (int i = 0; i < underside_points * underside_points; ++i) {
        const auto along = [&](double from, double to, int step) {
            return std::lerp(from + inset, to - inset, step / (underside_points - 1.0));
        };
        const double x = along(min.x, max.x, i % underside_points);
        const double z = along(min.z, max.z, i / underside_points);
        const auto low = world.ray({{x, min.y - 1, z}, {0, 1, 0}, unlimited}, own);
        if (!low || !*low) continue;
        under.points.push_back((*low)->point - thing.transform.position);
        const auto high = world.ray({{x, max.y + 1, z}, {0, -1, 0}, unlimited}, own);
        if (high && *high)
            under.top = std::max(under.top, (*high)->point.y - thing.transform.position.y);
    }
    return under;
}

Underside Underside::of(const TriangleMesh& mesh, Vec3 scale, Rotation rotation) {
    const Bounds box = bounds_of(mesh);
    const auto scaled = [&](Vec3 v) { return Vec3{v.x * scale.x, v.y * scale.y, v.z * scale.z}; };
    const Vec3 centre = box.min - WorldPos{} + (box.max - box.min) / 2;
    const double cell = std::max(length(scaled(box.max - box.min)) / underside_points / 2, 1e-9);
    // Of equally low points the outermost, since that is what would hang over a slope.
    const auto height = [](Vec3 v) { return v.y - 1e-6 * (v.x * v.x + v.z * v.z); };
    std::map<std::pair<long, long>, Vec3> lowest;
    Underside under{.top = -unlimited};
    for (const Vec3 position : mesh.positions) {
        const Vec3 point = rotation * scaled(position - centre);
        Vec3& low =
            lowest.try_emplace({std::lround(point.x / cell), std::lround(point.z / cell)}, point)
                .first->second;
        if (height(point) < height(low)) low = point;
        under.top = std::max(under.top, point.y);
    }
    for (const auto& [square, point] : lowest) under.points.push_back(point);
    return under;
}

void Underside::add(const Underside& other, Vec3 offset) {
    if (other.points.empty()) return;
    top = points.empty() ? other.top + offset.y : std::max(top, other.top + offset.y);
    for (const Vec3 point : other.points) points.push_back(point + offset);
}

double Underside::bottom() const {
    return points.empty() ? 0 : std::ranges::min(points, {}, &Vec3::y).y;
}

double Underside::base_top() const { return bottom() + (top - bottom()) / 20 + same_floor; }

std::optional<double> Underside::rise_onto(const Ground& ground, WorldPos position) const {
    const double base = base_top();
    std::optional<double> to_touch, to_seat;
    for (const Vec3 point : points) {
        const std::optional<double> floor = ground.floor(position + point);
        if (!floor) continue;
        const double rise = *floor - position.y - point.y;
        to_touch = std::max(to_touch.value_or(rise), rise);
        if (point.y <= base) to_seat = std::min(to_seat.value_or(rise), rise);
    }
    return to_seat ? std::max(*to_seat, *to_touch - (top - bottom()) / 2) : to_touch;
}

std::optional<Footing> Footing::of(const Underside& underside, const Ground& ground,
                                   WorldPos position) {
    const double base_top = underside.base_top();
    Footing all, base;
    for (const Vec3 point : underside.points) {
        const std::optional<double> floor = ground.floor(position + point);
        if (!floor || position.y + point.y - *floor > underside.reach) continue;
        const Contact contact{{point.x, *floor - position.y, point.z},
                              position.y + point.y - *floor};
        all.contacts.push_back(contact);
        if (point.y <= base_top) base.contacts.push_back(contact);
    }
    if (all.contacts.empty()) return {};
    Footing& chosen = base.contacts.empty() ? all : base;
    chosen.is_buried = std::ranges::all_of(
        all.contacts, [&](const Contact& contact) { return contact.floor.y > underside.top; });
    return chosen;
}

// The widest gap stays as it was, so that nothing comes to hang over a slope, and a change that is
// reversed puts it back.
double Footing::rise_onto(const Ground& ground, WorldPos position, Ground::Roofed roofed) const {
    double widest_before = -unlimited, narrowest_before = unlimited;
    double widest = -unlimited, narrowest = unlimited;
    std::size_t unchanged = 0;
    for (const auto& [old, gap] : contacts) {
        const std::optional<double> floor = ground.floor_after(position + old, roofed);
        if (!floor) continue;
        const double risen = *floor - position.y - old.y;
        unchanged += std::abs(risen) < same_floor ? 1 : 0;
        widest_before = std::max(widest_before, gap);
        narrowest_before = std::min(narrowest_before, gap);
        widest = std::max(widest, gap - risen);
        narrowest = std::min(narrowest, gap - risen);
    }
    if (widest == -unlimited) return 0;
    const double rise =
        std::min(widest_before - widest, std::max(narrowest_before, 0.0) - narrowest);
    // A hole under one corner does not bring it down.
    const bool is_held = rise < 0 && 2 * unchanged >= contacts.size();
    return is_held || std::abs(rise) < same_floor ? 0 : rise;
}

bool Footing::sees_sky(const Ground& ground, WorldPos position) const {
    return std::ranges::any_of(contacts, [&](const Contact& contact) {
        return ground.sees_sky(position + contact.floor);
    });
}

bool share_columns(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z;
}

}  // namespace karst::editor
