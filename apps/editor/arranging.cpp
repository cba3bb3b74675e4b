#include "editor/arranging.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "editor/ground_follower.hpp"
#include "editor/groups.hpp"

namespace karst::editor {
namespace {

std::vector<SceneItem> shown_besides(Level& level, Things things) {
    std::vector<SceneItem> others = list_things(level);
    std::erase_if(others, [&](const SceneItem& other) {
        return !other.turns() || (other.is_hidden && !other.is_ground()) ||
               std::ranges::count(things, other.place, &SceneItem::place) != 0;
    });
    return others;
}

/// Metres over the ground at which a thing without rock works.
double clearance_of(const SceneItem& thing) {
    if (thing.is_lake()) return 1;
    if (thing.kind == SceneItem::Kind::cloud) return 0.5;
    return thing.place.back().key == "springs" ? 0.2 : 0;
}

Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// So that a road stays in its valley. It keeps its width.
void scale_splines(Assignments& keys, const Document& document, const Place& terrain,
                   Vec3 factors) {
    for (int index = 0; index < document.count(terrain, "spline"); ++index) {
        const Place spline = with_key(terrain, "spline", index);
        for (int point = 0; point < document.count(spline, "points"); ++point) {
            for (const auto& [axis, factor] : {std::pair("x", factors.x), std::pair("y", factors.y),
                                               std::pair("z", factors.z)}) {
                const Place own = with_key(with_key(spline, "points", point), axis);
                const scene::TomlValue* old = document.find(own);
                if (old != nullptr && factor != 1) keys.emplace_back(own, old->number * factor);
            }
        }
    }
}

void scale_keys(Assignments& keys, Level& level, const SceneItem& thing, Vec3 factors) {
    const auto set = [&](std::string_view key, const Value& value) {
        keys.emplace_back(with_key(thing.place, key), value);
    };
    const auto multiply = [&](std::string_view key, double factor) {
        const scene::TomlValue* old = level.document().find(thing.place, key);
        if (old != nullptr && factor != 1) set(key, old->number * factor);
    };
    if (thing.is_lake())
        set("radius",
            level.scene().layout.water.lakes[thing.place.back().index].radius * factors.x);
    if (!thing.is_volume()) return;
    const auto* solid = std::get_if<MeshSolid>(&thing.def.base);
    if (solid != nullptr) {
        set(solid->fit ? "fit" : "scale", solid->fit.value_or(solid->scale) * factors.x);
        multiply("min_thickness", factors.x);
    } else {
        set("size", times(thing.def.size, factors));
    }
    if (thing.is_ground()) {
        for (const char* key : {"height_scale", "height_offset", "relief", "base_level"})
            multiply(key, factors.y);
        if (factors.x == factors.z) multiply("feature_size", factors.x);
        scale_splines(keys, level.document(), thing.place, factors);
        return;
    }
    // With as many voxels as before, a model costs the same and the sculpting fits.
    const bool is_sculpted = level.world().volume(thing.volume)->stats().chunks > 0;
    const bool has_cells =
        thing.def.object && level.document().find(thing.place, "voxel_size") == nullptr;
    if (factors.x == factors.y && factors.y == factors.z && !has_cells &&
        (solid != nullptr || is_sculpted))
        set("voxel_size", thing.def.voxel_size * factors.x);
}

}  // namespace

Result<> place_things(Level& level, const std::string& verb, Things things,
                      std::span<const Transform> to) {
    Assignments keys;
    for (std::size_t i = 0; i < things.size(); ++i) put(keys, things[i], to[i]);
    return level.change(verb + " " + name_of(things),
                        [&](Document& document) { return document.set_all(keys); });
}

Result<> remove_things(Level& level, Things things) {
    std::set<Place, std::greater<>> places;  // From the last, so that the others keep theirs.
    for (const SceneItem& thing : things) places.insert(thing.place);
    return level.change("Remove " + name_of(things), [&](Document& document) -> Result<> {
        for (const Place& place : places) {
            const bool is_spawn = place.back().index < 0;
            Result<> done = is_spawn ? document.erase(place, "spawn") : document.remove(place);
            if (done && is_spawn) done = document.erase(place, "editor");
            if (!done) return done;
        }
        return {};
    });
}

Landing::Landing(Level& level, Things things, Underside underside)
    : world_(level.world()),
      others_(shown_besides(level, things)),
      terrains_(world_, others_, level.scene()),
      underside_(std::move(underside)) {
    for (const SceneItem& thing : things) {
        const Vec3 at = thing.transform.position - WorldPos{};
        underside_.add(Underside::of(world_, thing), at - Vec3{.y = clearance_of(thing)});
    }
}

std::optional<double> Landing::rise(Vec3 offset) const {
    const WorldPos position = WorldPos{} + offset;
    std::optional<double> highest = underside_.rise_onto(terrains_, position);
    const double low = bottom() + offset.y;
    for (const SceneItem& other : others_) {
        const auto is_over = [&](Vec3 point) {
            return share_columns({position + point, position + point}, other.box);
        };
        // A volume that is beside or above them may rest on them.
        const bool is_lower =
            other.box.max.y <= low + 0.02 || other.box.min.y < low - 3 * other.def.voxel_size;
        if (other.is_ground() || !is_lower || std::ranges::none_of(underside_.points, is_over))
            continue;
        const auto onto = underside_.rise_onto(Ground(world_, other.volume), position);
        if (onto) highest = std::max(highest.value_or(*onto), *onto);
    }
    return highest;
}

Result<> drop_things(Level& level, Things things) {
    const std::vector<SceneItem> all = list_things(level);
    std::vector<SceneItem> waiting = from_the_bottom_up(things);
    std::erase_if(waiting, [](const SceneItem& it) { return it.is_ground() || !it.moves(); });
    std::vector<SceneItem> dropped;
    std::vector<Transform> to;
    while (!waiting.empty()) {
        const std::string group = whole_group_of(waiting[0], things, all);
        const std::vector<SceneItem> unit =
            group.empty() ? std::vector{waiting[0]} : members_of(group, waiting);
        std::erase_if(waiting, [&](const SceneItem& thing) {
            return std::ranges::count(unit, thing.place, &SceneItem::place) != 0;
        });
        const std::optional<double> rise = Landing(level, unit).rise({});
        if (!rise) continue;
        for (const SceneItem& thing : unit) {
            dropped.push_back(thing);
            Transform& now = to.emplace_back(thing.transform);
            if (std::abs(*rise) >= 0.005) now.position.y += *rise;
            // Ahead of the text, for those that land on it. The step reports a failure.
            if (thing.is_volume()) static_cast<void>(level.world().move_volume(thing.volume, now));
        }
    }
    if (dropped.empty())
        return Error{ErrorCode::not_found, "there is no ground under " + name_of(things)};
    return place_things(level, "Drop", dropped, to);
}

Scaling Scaling::of(Level& level, Things things) {
    const Bounds box = box_around(things);
    const bool is_single = things.size() == 1;
    Scaling scaling{is_single ? things[0].transform : Transform{box.min + (box.max - box.min) / 2}};
    if (std::ranges::none_of(things, &SceneItem::is_ground) &&
        std::ranges::any_of(things, &SceneItem::is_volume))
        scaling.frame.position.y = Landing(level, things).bottom();
    return scaling;
}

WorldPos Scaling::position_of(const SceneItem& thing) const {
    return frame.to_world(times(frame.to_local(thing.transform.position), factors));
}

Vec3 Scaling::factors_of(const SceneItem& thing) const {
    if (thing.is_lake() || std::holds_alternative<MeshSolid>(thing.def.base)) {
        const double changed = factors.x != 1 ? factors.x : factors.y != 1 ? factors.y : factors.z;
        return Vec3{1, 1, 1} * changed;
    }
    const auto along = [&](Vec3 own) {
        const Vec3 axis = frame.rotation.inverse() * (thing.transform.rotation * own);
        if (std::abs(axis.x) >= std::max(std::abs(axis.y), std::abs(axis.z))) return factors.x;
        return std::abs(axis.y) >= std::abs(axis.z) ? factors.y : factors.z;
    };
    return {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
}

bool has_size(const SceneItem& thing) { return thing.turns() || thing.is_lake(); }

Result<> scale_things(Level& level, Things things, const Scaling& scaling) {
    Assignments keys;
    for (const SceneItem& thing : things) {
        const WorldPos at = scaling.position_of(thing);
        if (length(at - thing.transform.position) > 1e-6)
            put(keys, thing, {at, thing.transform.rotation});
        if (has_size(thing)) scale_keys(keys, level, thing, scaling.factors_of(thing));
    }
    return level.change("Scale " + name_of(things),
                        [&](Document& document) { return document.set_all(keys); });
}

}  // namespace karst::editor
