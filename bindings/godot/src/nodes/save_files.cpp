#include "nodes/save_files.hpp"

#include <karst/saves.hpp>
#include <karst/sqlite.hpp>

namespace karst::godot {
namespace {

const std::string folder = "user://karst/";
constexpr int max_instances = 16;
/// Each change of the level leaves a copy of the old digs in the save, and a save has a limit.
constexpr int kept_layouts = 50;

/// From the scene's file and the node's place in it.
std::string default_name(const gd::Node& world) {
    gd::Node scene = world;
    while (scene && scene.get_scene_file_path().is_empty()) scene = scene.get_parent();
    std::string name =
        scene ? gd::to_string(scene.get_scene_file_path().trim_prefix("res://").get_basename())
              : "world";
    const gd::String own = gd::Variant(world.get_name()).as<gd::String>();
    if (scene != world && !own.begins_with("@")) name += "." + gd::to_string(own);
    return gd::to_string(gd::String(name).replace("/", ".").validate_filename());
}

Result<OpenSave> open(const std::string& path) {
    const gd::String file = gd::singleton<gd::ProjectSettings>().globalize_path(path);
    gd::DirAccess::make_dir_recursive_absolute(file.get_base_dir());
    const std::string text = gd::to_string(file);
    auto storage = open_sqlite(std::u8string(text.begin(), text.end()),
                               [](std::string_view line) { gd::print_warning(std::string(line)); });
    if (!storage) return storage.error();
    const Result<SaveContents> contents = list_save(**storage);
    if (contents && contents->set_aside.size() > kept_layouts)
        static_cast<void>(prune_save(**storage, {.keep_set_aside = kept_layouts}));
    return OpenSave{*std::move(storage), path};
}

}  // namespace

Result<OpenSave> open_save(const Instance& world) {
    if (const auto given = world.get<std::string>("save_path"); !given.empty()) return open(given);
    const std::string stem = folder + default_name(world.self<gd::Node>());
    Result<OpenSave> save = open(stem + ".db");
    // A game is often started twice, to try its multiplayer.
    for (int i = 2; i <= max_instances && !save && save.error().code == ErrorCode::in_use; ++i) {
        save = open(stem + "-" + std::to_string(i) + ".db");
        if (save)
            gd::print_warning("Another KarstWorld has " + stem + ".db, so this one saves in " +
                              save->path);
    }
    return save;
}

std::string player_secret() {
    const std::string path = folder + "player.key";
    const gd::String known =
        gd::FileAccess::file_exists(path) ? gd::FileAccess::get_file_as_string(path) : "";
    if (!known.is_empty()) return gd::to_string(known);
    const gd::String made = gd::make<gd::Crypto>().generate_random_bytes(32).hex_encode();
    gd::DirAccess::make_dir_recursive_absolute(folder);
    const gd::FileAccess file = gd::FileAccess::open(path, gd::FileAccess::WRITE);
    if (!file || !file.store_string(made))
        gd::print_warning("Cannot write " + path + ", so servers will not know this player again.");
    return gd::to_string(made);
}

}  // namespace karst::godot
