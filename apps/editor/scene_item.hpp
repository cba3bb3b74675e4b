#pragma once

#include <karst/query.hpp>
#include <span>
#include <string>
#include <vector>

#include "editor/level.hpp"

namespace karst::editor {

/// Something that can be selected, as it was when the level last changed.
struct SceneItem {
    enum class Kind { volume, cloud, creature, spawn, water };

    bool is_volume() const { return kind == Kind::volume; }
    /// A terrain or a patch.
    bool is_ground() const { return is_volume() && std::holds_alternative<Terrain>(def.base); }
    bool is_lake() const { return place.back().key == "lakes"; }
    bool moves() const { return type != "interior"; }
    bool turns() const { return is_volume() && moves(); }
    const char* position_key() const { return kind == Kind::spawn ? "spawn" : "position"; }
    /// A volume's box, or else its position.
    Bounds extent() const {
        return is_volume() ? box : Bounds{transform.position, transform.position};
    }

    Kind kind = Kind::volume;
    std::string name;
    std::string type;  ///< A volume's `kind`, or else a word for the list.
    Place place;
    Transform transform;
    Bounds box;  ///< Along the world's axes.
    VolumeId volume;
    VolumeDef def;
    bool is_of_mesh = false;  ///< Whether it names a model's file.
    std::string group;        ///< From the outermost, parted by slashes.
    bool is_hidden = false, is_locked = false;
};
using Things = std::span<const SceneItem>;

std::vector<SceneItem> list_things(Level& level);
std::vector<SceneItem> list_things(const Document& document, const Scene& scene,
                                   const World& world);
Bounds joined(const Bounds& a, const Bounds& b);
/// Around their extents.
Bounds box_around(Things things);
/// For a step's label: the name of one, or the number of several.
std::string name_of(Things things);

/// Empty unless the key holds text.
std::string text_at(const Document& document, const Place& place, std::string_view key);
/// `stem`, with a number if a table of that list has the name.
std::string free_name(const Document& document, const Place& place, std::string_view list,
                      std::string stem);
/// The same among any names.
std::string free_name(std::span<const std::string> taken, std::string stem);
/// Adds those of its keys that differ from where it is.
void put(Assignments& keys, const SceneItem& thing, const Transform& to);
/// To millimetres, which read well in a scene.
Vec3 tidy(Vec3 v);

}  // namespace karst::editor
