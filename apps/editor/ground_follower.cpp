#include "editor/ground_follower.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace karst::editor {
namespace {

bool is_untouched_copy(const SceneItem& a, const SceneItem& b) {
    if (a.kind != b.kind || a.transform.position != b.transform.position) return false;
    return a.is_volume() ? a.name == b.name && a.transform.rotation == b.transform.rotation
                         : a.place.back().key == b.place.back().key;
}

bool has_changed_near(const SceneItem& thing, const WorldQueries& before,
                      const WorldQueries& after) {
    const Vec3 half = (thing.box.max - thing.box.min) / 2;
    const Sphere region{thing.box.min + half, length(half) + 2};
    const Result<std::uint64_t> was = before.hash(region);
    const Result<std::uint64_t> is = after.hash(region);
    return !was || !is || *was != *is;
}

bool may_rest_on(const SceneItem& thing, const SceneItem& other) {
    return other.is_volume() && share_columns(thing.extent(), other.box) &&
           thing.extent().min.y <= other.box.max.y + 2 && thing.extent().min.y >= other.box.min.y;
}

std::optional<double> top_over(const Ground& ground, WorldPos at) {
    constexpr double above_all = 4096;
    return ground.floor(at + Vec3{.y = above_all});
}

/// A dug cave moves as far as the ground over it. Any other stays where it is.
double rise_of_cave(const Ground& ground, WorldPos floor, double top_before) {
    const auto has_floor = [&](double rise) {
        const std::optional<double> found = ground.floor(floor + Vec3{.y = rise + 0.1});
        return found && std::abs(*found - floor.y - rise) < 0.2;
    };
    const double rise = top_over(ground, floor).value_or(top_before) - top_before;
    return !has_floor(0) && has_floor(rise) ? rise : 0;
}

}  // namespace

std::vector<SceneItem> from_the_bottom_up(Things things) {
    std::vector<SceneItem> sorted(things.begin(), things.end());
    std::ranges::stable_sort(sorted, {}, [](const SceneItem& thing) {
        return std::pair(!thing.is_volume(), thing.extent().min.y);
    });
    return sorted;
}

GroundFollower::GroundFollower(const WorldQueries& before, Things things, const Scene& scene,
                               const WorldQueries* after) {
    std::vector<SceneItem> loose = from_the_bottom_up(things);
    std::erase_if(loose, [](const SceneItem& it) { return it.is_ground() || !it.moves(); });
    if (loose.empty()) return;
    const Ground terrains(before, things, scene);
    for (auto thing = loose.begin(); thing != loose.end(); ++thing) {
        const auto is_under = [&](const Standing& it) { return may_rest_on(*thing, it.thing); };
        if (after != nullptr && std::ranges::none_of(standing_, is_under) &&
            !has_changed_near(*thing, before, *after))
            continue;
        const WorldPos at = thing->transform.position;
        const Underside underside = Underside::of(before, *thing);
        std::optional<Standing> standing;
        if (const auto footing = Footing::of(underside, terrains, at);
            footing && !footing->is_buried) {
            standing = {*thing, *footing, {}};
            if (!footing->sees_sky(terrains, at))
                standing->top = top_over(terrains, at + footing->contacts.front().floor);
        }
        // A point over a low platform is near the terrain too.
        const bool may_be_carried = !thing->is_lake() && (!standing || !thing->is_volume());
        for (auto other = loose.begin(); may_be_carried && other != thing; ++other) {
            if (!may_rest_on(*thing, *other)) continue;
            if (const auto footing = Footing::of(underside, Ground(before, other->volume), at))
                standing = {*thing, *footing, *other};
        }
        if (standing) standing_.push_back(*std::move(standing));
    }
}

Result<std::vector<SceneItem>> GroundFollower::follow(World& world, std::vector<SceneItem> things,
                                                      const Scene& scene, bool is_stroke) const {
    using enum Ground::Roofed;
    std::vector<SceneItem> moved;
    if (standing_.empty()) return moved;
    const Ground terrains(world, things, scene);
    std::map<std::string, double> risen;
    const auto find = [&](const SceneItem& old) {
        return std::ranges::find_if(
            things, [&](const SceneItem& thing) { return is_untouched_copy(old, thing); });
    };
    for (const auto& [old, footing, carrier, top] : standing_) {
        const auto thing = find(old);
        if (thing == things.end() || (is_stroke && (old.is_lake() || top))) continue;
        WorldPos at = old.transform.position;
        if (top) {
            at.y += rise_of_cave(terrains, at + footing.contacts.front().floor, *top);
        } else if (!carrier) {
            at.y += footing.rise_onto(terrains, at, is_stroke ? unless_moved : never);
        } else if (const auto under = find(*carrier); under != things.end()) {
            at.y += risen[carrier->name];
            if (!footing.is_buried)
                at.y += footing.rise_onto(Ground(world, under->volume), at, nearest);
        }
        if (at.y == old.transform.position.y) continue;
        SceneItem& now = moved.emplace_back(*thing);
        now.transform.position.y = tidy({.y = at.y}).y;
        if (!now.is_volume()) {
            things.erase(thing);  // Another may be at the same place.
            continue;
        }
        risen[now.name] = now.transform.position.y - old.transform.position.y;
        if (auto done = world.move_volume(now.volume, now.transform); !done) return done.error();
    }
    return moved;
}

}  // namespace karst::editor
