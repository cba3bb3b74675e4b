#include "editor/scene_item.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

/// The inverse of Rotation::from_degrees.
Vec3 degrees_of(Rotation r) {
    const Vec3 x = r * Vec3{1, 0, 0};
    const Vec3 y = r * Vec3{0, 1, 0};
    const Vec3 z = r * Vec3{0, 0, 1};
    const double level = std::hypot(x.x, x.y);
    const double about_y = std::atan2(-x.z, level);
    Vec3 radians{std::atan2(y.z, z.z), about_y, std::atan2(x.y, x.x)};
    if (level < 1e-7) radians = {std::atan2(-z.y, y.y), about_y, 0};
    const Vec3 first = radians * (180 / std::numbers::pi);
    // The same turn, which for one about Y alone is the one that a person would write.
    const Vec3 second{std::remainder(first.x + 180, 360), std::remainder(180 - first.y, 360),
                      std::remainder(first.z + 180, 360)};
    return length(second) < length(first) ? second : first;
}

SceneItem point_thing(SceneItem::Kind kind, std::string name, std::string type, Place place,
                      WorldPos at) {
    const double half = kind == SceneItem::Kind::cloud ? 6 : 2;
    const Vec3 around{half, half, half};
    return {.kind = kind,
            .name = std::move(name),
            .type = std::move(type),
            .place = std::move(place),
            .transform = {at},
            .box = {at - around, at + around}};
}

}  // namespace

std::vector<SceneItem> list_things(Level& level) {
    return list_things(level.document(), level.scene(), level.world());
}

std::vector<SceneItem> list_things(const Document& document, const Scene& scene,
                                   const World& world) {
    std::vector<SceneItem> things;
    for (int i = 0; i < document.count({}, "volume"); ++i) {
        const Place place = {{"volume", i}};
        const auto volume = world.volume(text_at(document, place, "name"));
        if (!volume) continue;
        const std::string type = lower_case(text_at(document, place, "kind"));
        things.push_back({SceneItem::Kind::volume, volume->def().name,
                          type.empty() ? "terrain" : type, place, volume->transform(),
                          volume->bounds(), volume->id(), volume->def(),
                          document.find(place, "mesh") != nullptr});
    }
    if (scene.spawn)
        things.push_back(
            point_thing(SceneItem::Kind::spawn, "Spawn", "player", {{"player"}}, *scene.spawn));
    things.reserve(things.size() + scene.clouds.size() + scene.creatures.size());
    for (int i = 0; i < std::ssize(scene.clouds); ++i) {
        things.push_back(point_thing(SceneItem::Kind::cloud, fmt::format("Cloud {}", i + 1),
                                     "smoke", {{"cloud", i}}, scene.clouds[i].position));
    }
    for (int i = 0; i < std::ssize(scene.creatures); ++i) {
        things.push_back(point_thing(SceneItem::Kind::creature, fmt::format("Creature {}", i + 1),
                                     "spawn", {{"creature", i}}, scene.creatures[i]));
    }
    const auto add_water = [&](const auto& list, const char* name, const char* key) {
        for (int i = 0; i < std::ssize(list); ++i) {
            things.push_back(point_thing(SceneItem::Kind::water, fmt::format("{} {}", name, i + 1),
                                         "water", {{"water"}, {key, i}}, list[i].position));
        }
    };
    add_water(scene.layout.water.lakes, "Lake", "lakes");
    add_water(scene.layout.water.springs, "Spring", "springs");
    add_water(scene.layout.water.drains, "Drain", "drains");
    for (SceneItem& thing : things) {
        const Place own = with_key(thing.place, "editor");
        const auto is_set = [&](std::string_view key) {
            const scene::TomlValue* flag = document.find(own, key);
            return flag != nullptr && flag->integer != 0;
        };
        thing.group = text_at(document, own, "group");
        thing.is_hidden = is_set("hidden");
        thing.is_locked = is_set("locked");
    }
    return things;
}

Bounds joined(const Bounds& a, const Bounds& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

Bounds box_around(Things things) {
    Bounds all = things.empty() ? Bounds{} : things[0].extent();
    for (const SceneItem& thing : things) all = joined(all, thing.extent());
    return all;
}

std::string name_of(Things things) {
    return things.size() == 1 ? things[0].name : fmt::format("{} things", things.size());
}

std::string text_at(const Document& document, const Place& place, std::string_view key) {
    const scene::TomlValue* value = document.find(place, key);
    return value != nullptr && value->type == scene::TomlValue::Type::text ? value->text : "";
}

std::string free_name(const Document& document, const Place& place, std::string_view list,
                      std::string stem) {
    std::vector<std::string> taken(document.count(place, list));
    Place item = place;
    item.push_back({std::string(list), 0});
    for (std::string& name : taken) {
        name = text_at(document, item, "name");
        ++item.back().index;
    }
    return free_name(taken, std::move(stem));
}

std::string free_name(std::span<const std::string> taken, std::string stem) {
    std::string name = stem;
    const std::size_t last = stem.find_last_not_of("0123456789");
    if (last != std::string::npos && stem[last] == ' ') stem.resize(last);
    for (int n = 2; std::ranges::find(taken, name) != taken.end(); ++n)
        name = fmt::format("{} {}", stem, n);
    return name;
}

void put(Assignments& keys, const SceneItem& thing, const Transform& to) {
    if (thing.turns() && to.rotation != thing.transform.rotation)
        keys.emplace_back(with_key(thing.place, "rotation"), tidy(degrees_of(to.rotation)));
    if (thing.moves() && to.position != thing.transform.position)
        keys.emplace_back(with_key(thing.place, thing.position_key()),
                          tidy(to.position - WorldPos{}));
}

Vec3 tidy(Vec3 v) {
    // Adding zero turns -0 into 0.
    const auto round = [](double x) { return std::round(x * 1000) / 1000 + 0.0; };
    return {round(v.x), round(v.y), round(v.z)};
}

}  // namespace karst::editor
