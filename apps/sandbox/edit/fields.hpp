#pragma once

#include <karst/fields.hpp>

#include "sandbox/edit/scene_item.hpp"

namespace karst::sandbox::edit {

/// One key of the scene, as the inspector shows it.
struct FormKey {
    std::string key;  ///< It may begin with tables, as in "detail.height".
    FieldType type = FieldType::number;
    Vec3 fallback = {};  ///< What is shown while the key is absent. X alone is a number or a flag.
    FieldRange range = {-max_coordinate, max_coordinate};
    std::vector<std::string> words = {};   ///< To pick from. Of text, they are only suggestions.
    std::vector<std::string> chosen = {};  ///< The words that are shown while the key is absent.
    bool is_list = false;                  ///< Of words.
    std::string help = {};
    bool is_formula = false;
};
using FormKeys = std::vector<FormKey>;

struct Section {
    enum class Shape {
        keys,    ///< Of the table itself, or of the one under `key`.
        option,  ///< The table under `key` is there or not.
        list,    ///< Of tables.
    };

    std::string title;
    FormKeys fields;
    Shape shape = Shape::keys;
    std::string key = {};               ///< It may begin with tables, as a field's.
    Keys fresh = {};                    ///< Of a table that is added to a list, or switched on.
    std::vector<Keys> implied = {};     ///< What a list holds while it is absent.
    std::vector<Section> options = {};  ///< Of each item of a list.
};

std::vector<Section> sections_of(const SceneItem& thing, const Document& document,
                                 const Scene& scene);
/// Those of the scene as a whole.
std::vector<Section> scene_sections(const Document& document, const Scene& scene);

}  // namespace karst::sandbox::edit
