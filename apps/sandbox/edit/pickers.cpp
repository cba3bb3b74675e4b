#include "sandbox/edit/pickers.hpp"

#include <algorithm>
#include <karst/import.hpp>

#include "sandbox/edit/actions.hpp"
#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

/// The first with that name in a list of the selection, or else of any volume.
template <class Def>
const Def* named_in_volumes(const EditorContext& context, std::vector<Def> VolumeDef::* list,
                            const std::string& name) {
    const auto named_in = [&](const SceneItem& thing) -> const Def* {
        const auto found = std::ranges::find(thing.def.*list, name, &Def::name);
        return found == (thing.def.*list).end() ? nullptr : &*found;
    };
    const Def* def = context.selected() != nullptr ? named_in(*context.selected()) : nullptr;
    for (const SceneItem& thing : context.things()) def = def != nullptr ? def : named_in(thing);
    return def;
}

}  // namespace

const std::string* material_combo(EditorContext& context, const char* id, const std::string& shown,
                                  const std::vector<std::string>& names) {
    return combo(id, shown, names, [&](const std::string& name) {
        const MaterialDef* material = named_in_volumes(context, &VolumeDef::materials, name);
        return material != nullptr ? context.thumbnails.of(material->look) : 0;
    });
}

const std::string* plant_combo(EditorContext& context, const char* id, const std::string& shown,
                               const std::vector<std::string>& names) {
    return combo(id, shown, names, [&](const std::string& name) {
        const FoliageDef* type = named_in_volumes(context, &VolumeDef::foliage, name);
        return type != nullptr ? context.thumbnails.of(*type) : 0;
    });
}

FileFilter files_of_key(std::string_view key) {
    if (key == "heightmap" || key == "file") return editor::is_heightmap_file;
    if (key == "texture" || key == "normal_texture") return editor::is_image_file;
    return key == "mesh" || key == "model" || key == "tool_model" ? is_mesh_file : nullptr;
}

void ask_for_file(EditorContext& context, const Place& place, const std::string& key,
                  FileFilter lists) {
    const auto take = [&context, place, key](const std::filesystem::path& file) {
        // Another heightmap needs other height keys.
        const SceneItem* thing = context.find(place);
        if (key == "heightmap" && takes_file(thing, file))
            return import_again(context, *thing, file);
        return context.change("Set " + key, [&](Document& document) {
            return document.set(place, key, context.text().name_for(file));
        });
    };
    context.file_request = {
        .title = "Which file for " + key + "?", .lists = lists, .actions = {{"Choose", take}}};
}

}  // namespace karst::sandbox::edit
