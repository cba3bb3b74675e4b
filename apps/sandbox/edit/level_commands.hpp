#pragma once

#include <functional>
#include <optional>

#include "editor/new_level.hpp"
#include "sandbox/edit/editor_context.hpp"
#include "sandbox/edit/level_to_edit.hpp"

namespace karst::sandbox::edit {

/// New, Open, Save, Save As and Quit, and the questions that they ask so that no work is lost.
class LevelCommands {
public:
    enum class Question { none, new_level, unsaved, changed_on_disk };

    LevelCommands(EditorContext& context, LevelToEdit::Origin origin);

    // These first ask about unsaved work.
    void ask_for_new();
    void ask_to_open();
    void open_file(const std::filesystem::path& file);
    void ask_to_quit();

    /// A level that has no name yet asks for one.
    void save();
    void ask_to_save_as();

    Question question() const { return question_; }
    // The answers, beside `save` and `ask_to_save_as`.
    bool create(const editor::NewLevelDef& def);
    /// Whether the level is saved or not. It stays until another takes its place.
    void go_on();
    void overwrite();
    void cancel();

    /// The latest first.
    static std::vector<std::filesystem::path> recent_files();

    /// For the application to take.
    std::optional<LevelToEdit> next_level;
    bool wishes_to_quit = false;

private:
    void leave(std::function<void()> next);
    bool open(const std::filesystem::path& file);
    bool save_as(const std::filesystem::path& file);
    void note_file();

    EditorContext& context_;
    LevelToEdit::Origin origin_;
    /// What the level's file held when it was last read or written.
    std::optional<std::string> text_on_disk_;
    Question question_ = Question::none;
    std::function<void()> after_saving_;
};

}  // namespace karst::sandbox::edit
