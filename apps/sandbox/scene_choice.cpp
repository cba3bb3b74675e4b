#include "sandbox/scene_choice.hpp"

#include <SDL.h>
#include <fmt/core.h>
#include <algorithm>
#include <fstream>
#include <karst/pack.hpp>

#include "editor/level.hpp"
#include "game/own_files.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

std::vector<SceneChoice> scenes_in(const std::filesystem::path& folder) {
    std::vector<SceneChoice> scenes;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure);
         !failure && entry != end(entry); entry.increment(failure)) {
        if (entry->path().extension() == ".toml")
            scenes.push_back(SceneChoice::of_file(entry->path()));
    }
    std::ranges::sort(scenes, {}, &SceneChoice::name);
    return scenes;
}

std::string first_bytes(const std::filesystem::path& file) {
    std::string bytes(256, '\0');
    std::ifstream stream(file, std::ios::binary);
    bytes.resize(static_cast<std::size_t>(stream.read(bytes.data(), std::ssize(bytes)).gcount()));
    return bytes;
}

}  // namespace

SceneChoice SceneChoice::of_file(const std::filesystem::path& file) {
    return {printable_path(file.stem()), file};
}

SceneChoice SceneChoice::valley() {
    const std::vector<SceneChoice> scenes = built_in_scenes();
    return *std::ranges::find(scenes, "valley", &SceneChoice::name);
}

Result<Scene> SceneChoice::read(const game::SaveDef& save) const {
    if (file.empty()) return parse_scene(text, name + ".toml");
    if (auto finished = editor::finish_interrupted_save(file); !finished) return finished.error();
    return game::read_scene_for(save, file);
}

std::string SceneChoice::about() const {
    const std::string start = file.empty() ? std::string(text) : first_bytes(file);
    if (!start.starts_with("# ")) return printable_path(file);
    const std::string line = start.substr(2, start.find_first_of("\r\n") - 2);
    const std::size_t stop = line.find(". ");
    return printable(stop == std::string::npos ? line : line.substr(0, stop + 1));
}

Result<std::filesystem::path> SceneChoice::file_to_edit() const {
    if (!file.empty()) return file;
    const Result<std::filesystem::path> folder = game::own_folder("scenes");
    if (!folder) return folder.error();
    std::error_code ignored;
    for (int number = 1;; ++number) {
        std::filesystem::path copy = *folder / fmt::format("{}-{}.toml", name, number);
        if (!exists(copy, ignored)) return copy;
    }
}

bool SceneChoice::is_baked() const {
    const std::string start = first_bytes(file);
    return is_pack(std::as_bytes(std::span(start)));
}

std::vector<SceneChoice> find_scenes() {
    std::vector<SceneChoice> scenes = built_in_scenes();
    if (const std::unique_ptr<char, void (*)(void*)> base(SDL_GetBasePath(), SDL_free); base) {
        for (const char* folder : {"scenes", "../share/karst/scenes"}) {
            for (SceneChoice& scene : scenes_in(path_from_text(base.get()) / folder)) {
                if (std::ranges::find(scenes, scene.name, &SceneChoice::name) == scenes.end())
                    scenes.push_back(std::move(scene));
            }
        }
    }
    std::ranges::sort(scenes, {}, &SceneChoice::name);
    if (const Result<std::filesystem::path> own = game::state_folder())
        std::ranges::move(scenes_in(*own / "scenes"), std::back_inserter(scenes));
    return scenes;
}

}  // namespace karst::sandbox
