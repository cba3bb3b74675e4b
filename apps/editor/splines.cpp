#include "editor/splines.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <karst/fields.hpp>

#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

double to_centimetres(double metres) { return std::round(metres * 100) / 100 + 0.0; }

/// A spline where the field table can reach it.
class SplineFields {
public:
    explicit SplineFields(const Spline& spline) : def_{.base = Terrain{.splines = {spline}}} {}

    FieldView own() const { return *FieldView(def_).find("terrain.spline.0"); }
    FieldView point(std::size_t index) const { return own().find("points")->item(index); }

private:
    VolumeDef def_;
};

/// None where the text can leave it out.
std::optional<Value> written_value(const FieldView& field) {
    const FieldInfo& row = field.field();
    const bool is_telling = row.name == "kind" || row.name == "x" || row.name == "z";
    if (field.is_list() || (field.get() == field.defaults().get() && !is_telling)) return {};
    if (row.type == FieldType::number) return Literal{field.text()};
    return field.text();
}

Keys written_keys(const FieldView& record) {
    Keys keys;
    for (const FieldView& field : record.fields()) {
        if (const auto value = written_value(field)) keys.emplace_back(field.field().name, *value);
    }
    return keys;
}

Result<> patch_keys(Document& text, const Place& place, const FieldView& before,
                    const FieldView& after) {
    for (const FieldView& field : after.fields()) {
        const std::string_view key = field.field().name;
        if (field.get() == before.find(key)->get()) continue;
        const std::optional<Value> value = written_value(field);
        if (auto done = value ? text.set(place, key, *value) : text.erase(place, key); !done)
            return done;
    }
    return {};
}

/// One to a line, so that version control merges them.
Literal list_of_points(const Spline& spline) {
    const SplineFields fields(spline);
    std::string list = "[\n";
    for (std::size_t i = 0; i < spline.points.size(); ++i)
        list += fmt::format("    {},\n", table_of(written_keys(fields.point(i))).text);
    return {list + ']'};
}

/// Whether nothing of the user's is lost if the list is written anew.
bool is_plain_list(const Document& text, const Place& spline) {
    const scene::TomlValue* list = text.find(spline, "points");
    if (list == nullptr || list->items.empty()) return true;
    const std::string_view all = text.text();
    return all[list->items[0].begin] == '{' &&
           all.substr(list->begin, list->end - list->begin).find('#') == std::string_view::npos;
}

Result<> patch_points(Document& text, const Place& place, Spline before, const Spline& after) {
    if (before.points.size() != after.points.size() && is_plain_list(text, place))
        return text.set(place, "points", list_of_points(after));
    const auto place_of = [&](std::ptrdiff_t index) {
        Place point = place;
        point.push_back({"points", static_cast<int>(index)});
        return point;
    };
    std::vector<SplinePoint>& points = before.points;
    while (points.size() != after.points.size()) {
        const std::ptrdiff_t at =
            std::min(std::ranges::mismatch(points, after.points).in1 - points.begin(),
                     std::ssize(points) - 1);
        if (points.size() > after.points.size()) {
            if (auto removed = text.remove(place_of(at)); !removed) return removed;
            points.erase(points.begin() + at);
        } else {
            if (auto copied = text.duplicate(place_of(at)); !copied) return copied.error();
            points.insert(points.begin() + at, SplinePoint(points[at]));
        }
    }
    const SplineFields old_fields(before), new_fields(after);
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (points[i] == after.points[i]) continue;
        if (auto done = patch_keys(text, place_of(static_cast<std::ptrdiff_t>(i)),
                                   old_fields.point(i), new_fields.point(i));
            !done)
            return done;
    }
    return {};
}

Result<Place> place_of_terrain(const Level& level, std::string_view volume) {
    const auto& volumes = level.scene().layout.volumes;
    const auto found = std::ranges::find(volumes, volume, &VolumeDef::name);
    if (found != volumes.end() && std::holds_alternative<Terrain>(found->base))
        return *level.place_of(volume);
    return Error{ErrorCode::not_found, "the scene has no terrain " + in_quotes(volume)};
}

Place place_of_spline(const Level& level, std::string_view volume, const Spline& spline) {
    Place place = *level.place_of(volume);
    place.push_back({"spline", static_cast<int>(&spline - splines_of(level, volume).data())});
    return place;
}

}  // namespace

std::span<const Spline> splines_of(const Level& level, std::string_view volume) {
    const auto& volumes = level.scene().layout.volumes;
    const auto found = std::ranges::find(volumes, volume, &VolumeDef::name);
    const Terrain* terrain = found != volumes.end() ? std::get_if<Terrain>(&found->base) : nullptr;
    return terrain != nullptr ? terrain->splines : std::span<const Spline>();
}

const Spline* find_spline(const Level& level, std::string_view volume, std::string_view name) {
    const std::span<const Spline> splines = splines_of(level, volume);
    const auto found = std::ranges::find(splines, name, &Spline::name);
    return found != splines.end() ? &*found : nullptr;
}

std::string free_spline_name(const Level& level, std::string_view volume, const std::string& stem) {
    std::string name = stem;
    for (int number = 2; find_spline(level, volume, name) != nullptr; ++number)
        name = fmt::format("{} {}", stem, number);
    return name;
}

Result<SplinePoint> point_on_ground(const Volume& terrain, WorldPos place) {
    const Vec3 local = terrain.transform().to_local(place);
    SplinePoint point{to_centimetres(local.x), to_centimetres(local.z)};
    const auto line = terrain.trace({.points = {point}});
    if (!line) return line.error();
    // Less is only the difference between a mesh and its voxels.
    const double offset = local.y - line->front().position.y;
    if (std::abs(offset) > terrain.def().voxel_size / 4) point.offset = to_centimetres(offset);
    return point;
}

bool is_over_bed(std::span<const SplineStation> stations, Vec3 place) {
    const auto on_level = [](Vec3 v) { return Vec3{v.x, 0, v.z}; };
    for (std::size_t i = 1; i < stations.size(); ++i) {
        const Vec3 along = on_level(stations[i].position - stations[i - 1].position);
        const Vec3 offset = on_level(place - stations[i - 1].position);
        const double part = std::clamp(dot(offset, along) / (dot(along, along) + 1e-9), 0.0, 1.0);
        if (length(offset - along * part) <= stations[i].width / 2) return true;
    }
    return false;
}

bool is_over_road_or_river(const Volume& volume, WorldPos place) {
    const auto* terrain = std::get_if<Terrain>(&volume.def().base);
    return terrain != nullptr && std::ranges::any_of(terrain->splines, [&](const Spline& spline) {
               const auto line = volume.trace(spline);
               return spline.kind != SplineKind::tunnel && line &&
                      is_over_bed(*line, volume.transform().to_local(place));
           });
}

Result<> put_spline(Level& level, std::string label, std::string_view volume,
                    const Spline& spline) {
    const Result<Place> terrain = place_of_terrain(level, volume);
    if (!terrain) return terrain.error();
    const SplineFields fields(spline);
    const Spline* const old = find_spline(level, volume, spline.name);
    if (old == nullptr) {
        Keys keys = written_keys(fields.own());
        keys.emplace_back("points", list_of_points(spline));
        return level.change(std::move(label), [&](Document& text) {
            const Result<Place> added = text.append(*terrain, "spline", keys, true);
            return added ? Result<>{} : added.error();
        });
    }
    const Place place = place_of_spline(level, volume, *old);
    return level.change(std::move(label), [&, before = *old](Document& text) {
        const Result<> done = patch_keys(text, place, SplineFields(before).own(), fields.own());
        return done ? patch_points(text, place, before, spline) : done;
    });
}

Result<> remove_spline(Level& level, std::string_view volume, const std::string& name) {
    const Spline* const spline = find_spline(level, volume, name);
    if (spline == nullptr) {
        return Error{ErrorCode::not_found,
                     fmt::format("{} has no spline {}", in_quotes(volume), in_quotes(name))};
    }
    const Place place = place_of_spline(level, volume, *spline);
    return level.change("Remove " + name, [&](Document& text) { return text.remove(place); });
}

Result<> add_ramp(Level& level, const std::string& volume, WorldPos from, WorldPos to,
                  double width) {
    if (const Result<Place> place = place_of_terrain(level, volume); !place) return place.error();
    Spline ramp{.name = free_spline_name(level, volume, "ramp"), .width = to_centimetres(width)};
    for (const WorldPos end : {from, to}) {
        const Result<SplinePoint> point = point_on_ground(*level.world().volume(volume), end);
        if (!point) return point.error();
        ramp.points.push_back(*point);
    }
    return put_spline(level, "Add " + ramp.name, volume, ramp);
}

}  // namespace karst::editor
