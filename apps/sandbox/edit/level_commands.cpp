#include "sandbox/edit/level_commands.hpp"

#include "editor/level_files.hpp"
#include "editor/recent_files.hpp"
#include "game/own_files.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {
namespace {

using Origin = LevelToEdit::Origin;

constexpr std::string_view recent_list_name = "recent-levels.txt";

}  // namespace

LevelCommands::LevelCommands(EditorContext& context, Origin origin)
    : context_(context), origin_(origin) {
    if (origin_ != Origin::untitled) note_file();
    if (origin_ != Origin::scene) context_.say("A new level");
}

void LevelCommands::note_file() {
    text_on_disk_ = editor::scene_text_in(context_.text().file());
    if (!text_on_disk_) return;
    // The editor works as well without the list.
    if (const Result<std::filesystem::path> list = game::own_file(recent_list_name))
        static_cast<void>(editor::add_recent_file(*list, context_.text().file()));
}

std::vector<std::filesystem::path> LevelCommands::recent_files() {
    const Result<std::filesystem::path> folder = game::state_folder();
    if (!folder) return {};
    return editor::recent_files(*folder / recent_list_name);
}

void LevelCommands::leave(std::function<void()> next) {
    context_.finish_work();
    context_.file_request.reset();
    after_saving_ = std::move(next);
    question_ = Question::unsaved;
    if (context_.level().is_saved()) go_on();
}

void LevelCommands::ask_for_new() {
    leave([this] { question_ = Question::new_level; });
}

void LevelCommands::ask_to_open() {
    leave([this] {
        context_.file_request = {
            .title = "Open which level?",
            .lists = editor::is_scene_file,
            .actions = {{"Open", [this](const auto& file) { return open(file); }}}};
    });
}

void LevelCommands::open_file(const std::filesystem::path& file) {
    leave([this, file] { open(file); });
}

void LevelCommands::ask_to_quit() {
    leave([this] { wishes_to_quit = true; });
}

bool LevelCommands::open(const std::filesystem::path& file) {
    const Origin origin = editor::is_blank_level(file) ? Origin::blank : Origin::scene;
    Result<Scene> scene = editor::read_level(file);
    if (!scene) return context_.conclude(scene.error(), "");
    next_level = {*std::move(scene), file, origin};
    return true;
}

bool LevelCommands::create(const editor::NewLevelDef& def) {
    // One that the user has named and never saved gives its name to the next.
    const bool has_name = origin_ == Origin::blank;
    const std::filesystem::path& own = context_.text().file();
    const std::filesystem::path file = has_name ? own : own.parent_path() / "untitled.toml";
    Result<Scene> scene = editor::new_level(def, file);
    if (!scene) return context_.conclude(scene.error(), "");
    next_level = {*std::move(scene), file, has_name ? Origin::blank : Origin::untitled};
    question_ = Question::none;
    return true;
}

void LevelCommands::save() {
    const std::filesystem::path file = context_.text().file();
    const std::optional<std::string> text = editor::scene_text_in(file);
    if (origin_ == Origin::untitled) {
        ask_to_save_as();
    } else if (text && text != text_on_disk_) {
        question_ = Question::changed_on_disk;
    } else {
        save_as(file);
    }
}

void LevelCommands::ask_to_save_as() {
    const auto replaces = [this](const std::filesystem::path& file) {
        std::error_code ignored;
        const bool is_own = text_on_disk_ && equivalent(file, context_.text().file(), ignored) &&
                            editor::scene_text_in(file) == text_on_disk_;
        return !is_own && editor::would_replace_level(file);
    };
    context_.file_request = {
        .title = "Save as which file?",
        .lists = editor::is_scene_file,
        .actions = {{"Save", [this](const auto& file) { return save_as(file); }}},
        .file = context_.text().file(),
        .extension = ".toml",
        .replaces = replaces};
}

bool LevelCommands::save_as(const std::filesystem::path& file) {
    if (!context_.save_as(file)) return false;
    origin_ = Origin::scene;
    note_file();
    go_on();
    return true;
}

void LevelCommands::go_on() {
    question_ = Question::none;
    if (after_saving_) std::exchange(after_saving_, {})();
}

void LevelCommands::overwrite() { save_as(std::filesystem::path(context_.text().file())); }

void LevelCommands::cancel() {
    question_ = Question::none;
    after_saving_ = {};
}

}  // namespace karst::sandbox::edit
