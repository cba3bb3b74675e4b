#pragma once

#include <karst/query.hpp>
#include <optional>
#include <string>
#include <vector>

#include "editor/level.hpp"

namespace karst::sandbox::edit {

using editor::Document;
using editor::Keys;
using editor::Level;
using editor::Place;

/// Something that can be selected, as it was when the level last changed.
struct SceneItem {
    enum class Kind { volume, cloud, creature, spawn, water };

    bool is_volume() const { return kind == Kind::volume; }
    bool moves() const { return type != "interior"; }
    bool turns() const { return is_volume() && moves(); }

    Kind kind = Kind::volume;
    std::string name;
    std::string type;  ///< A volume's `kind`, or else a word for the list.
    Place place;
    Transform transform;
    Bounds box;  ///< Along the world's axes.
    VolumeId volume;
    VolumeDef def;
    bool is_of_mesh = false;  ///< Whether it names a model's file.
};

std::vector<SceneItem> list_things(Level& level);
/// Empty unless the key holds text.
std::string text_at(const Document& document, const Place& place, std::string_view key);
/// `stem`, with a number if a table of that list has the name.
std::string free_name(const Document& document, const Place& place, std::string_view list,
                      std::string stem);
/// Writes those of its keys that differ from where it is.
Result<> put(Document& document, const SceneItem& thing, const Transform& to);
/// To millimetres, which read well in a scene.
Vec3 tidy(Vec3 v);

}  // namespace karst::sandbox::edit
