#include "sandbox/edit/dialogs.hpp"

#include <karst/import.hpp>

#include "sandbox/edit/widgets.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {

void Dialogs::show() {
    using enum EditorState::Dialog;
    constexpr const char* name = "Dialog";
    if (std::exchange(shown_, editor_state_.dialog) != editor_state_.dialog && shown_ != none) {
        if (shown_ == save_as) path_ = printable_path(editor_state_.context.text().file());
        wants_focus_ = true;
        editor_state_.context.say("");
        ImGui::OpenPopup(name);
    }
    takes_text_ = false;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y * 0.4F}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(560.0F, screen.x), 0});
    if (!ImGui::BeginPopupModal(name, nullptr,
                                ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
        return;
    bool is_finished = shown_ == none || (shown_ == import && show_import()) ||
                       (shown_ == save_as && show_save_as()) || (shown_ == quit && show_quit());
    ImGui::SameLine();
    is_finished = ImGui::Button("Cancel (Esc)") || is_finished;
    if (editor_state_.context.is_complaint()) note(editor_state_.context.message());
    if (is_finished) {
        editor_state_.dialog = shown_ = none;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

std::filesystem::path Dialogs::ask_for_path(const char* question) {
    ImGui::TextWrapped("%s", question);
    if (wants_focus_) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    text_input("##path", path_);
    takes_text_ = ImGui::IsItemActive();
    wants_focus_ = (wants_focus_ && !takes_text_) || editor_state_.confirms;
    return path_from_text(path_);
}

bool Dialogs::show_import() {
    const std::filesystem::path file =
        ask_for_path("The path of a heightmap or a model. You can also drop one on the window.");
    if (ImGui::Button("Import (Enter)") || editor_state_.confirms)
        return editor_state_.import(file, editor_state_.ahead(), false);
    if (takes_file(editor_state_.context.selected(), file)) {
        ImGui::SameLine();
        if (ImGui::Button("Into the selection")) return editor_state_.import(file, {}, true);
    }
    if (!is_mesh_file(file)) return false;
    ImGui::SameLine();
    if (!ImGui::Button("As a stamp")) return false;
    editor_state_.toolbox.chosen = Toolbox::build;
    return editor_state_.context.conclude(load_stamp(editor_state_.toolbox.brush, file),
                                          "Stamping " + printable_path(file.filename()));
}

bool Dialogs::show_save_as() {
    const std::filesystem::path file =
        ask_for_path("Save the scene as this file, and its sculpting in a folder beside it.");
    std::error_code ignored;
    const bool replaces =
        std::filesystem::exists(file, ignored) &&
        !std::filesystem::equivalent(file, editor_state_.context.text().file(), ignored);
    const bool is_chosen = replaces ? ImGui::Button("Replace that file")
                                    : ImGui::Button("Save (Enter)") || editor_state_.confirms;
    return is_chosen && editor_state_.context.save_as(file);
}

bool Dialogs::show_quit() {
    ImGui::TextWrapped("%s has changes that are not saved.",
                       printable_path(editor_state_.context.text().file().filename()).c_str());
    if (ImGui::Button("Save (Enter)") || editor_state_.confirms)
        editor_state_.wishes_to_quit = editor_state_.save();
    ImGui::SameLine();
    if (ImGui::Button("Discard them")) editor_state_.wishes_to_quit = true;
    return editor_state_.wishes_to_quit;
}

}  // namespace karst::sandbox::edit
