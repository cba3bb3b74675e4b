#pragma once

#include "sandbox/edit/editor_context.hpp"

// How materials, plants and files are chosen.
namespace karst::sandbox::edit {

// Combos with a thumbnail for each name. They give the one that is picked, if any.
/// A name is looked for in the selection's palette, and then in all others.
const std::string* material_combo(EditorContext& context, const char* id, const std::string& shown,
                                  const std::vector<std::string>& names);
/// Of the volumes' types of plant.
const std::string* plant_combo(EditorContext& context, const char* id, const std::string& shown,
                               const std::vector<std::string>& names);

using FileFilter = bool (*)(const std::filesystem::path&);
/// The files that a key of the scene may name. Null if it names none.
FileFilter files_of_key(std::string_view key);
/// Opens the file browser, and sets the key to the file that is chosen.
void ask_for_file(EditorContext& context, const Place& place, const std::string& key,
                  FileFilter lists);

}  // namespace karst::sandbox::edit
