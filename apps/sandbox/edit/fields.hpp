#pragma once

#include "sandbox/edit/scene_item.hpp"

namespace karst::sandbox::edit {

/// One key of the scene, as the inspector shows it.
struct Field {
    enum class Type { number, whole, flag, text, vector, colour, word, material, words, materials };

    std::string_view key;  ///< It may begin with one table, as in "detail.height".
    Type type = Type::number;
    /// What is shown while the key is absent. X alone counts for a number or a flag, and for
    /// `words` it is how many of the first are chosen.
    Vec3 fallback = {};
    double least = -1e7, most = 1e7;
    std::vector<std::string> words = {};  ///< The first is the default of a `word`.
};
using Fields = std::vector<Field>;

struct Section {
    enum class Shape {
        keys,    ///< Of the table itself, or of the one under `key`.
        option,  ///< The table under `key` is there or not.
        list,    ///< Of tables.
    };

    const char* title = "";
    Fields fields;
    Shape shape = Shape::keys;
    std::string_view key = {};       ///< It may begin with one table, as a field's.
    Keys fresh = {};                 ///< Of a table that is added to a list, or switched on.
    std::vector<Keys> implied = {};  ///< What a list holds while it is absent.
};

std::vector<Section> sections_of(const SceneItem& thing, const Document& document,
                                 const Scene& scene);
/// Those of the scene as a whole.
std::vector<Section> scene_sections(const Document& document, const Scene& scene);

}  // namespace karst::sandbox::edit
