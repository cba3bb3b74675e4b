#include "sandbox/edit/dialogs.hpp"

#include <karst/import.hpp>

#include "sandbox/edit/widgets.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {

void Dialogs::show() {
    using enum Studio::Dialog;
    constexpr const char* name = "Dialog";
    if (std::exchange(shown_, studio_.dialog) != studio_.dialog && shown_ != none) {
        if (shown_ == save_as) path_ = printable_path(studio_.desk.text().file());
        wants_focus_ = true;
        studio_.desk.say("");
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
    if (studio_.desk.is_complaint()) note(studio_.desk.message());
    if (is_finished) {
        studio_.dialog = shown_ = none;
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
    wants_focus_ = (wants_focus_ && !takes_text_) || studio_.confirms;
    return path_from_text(path_);
}

bool Dialogs::show_import() {
    const std::filesystem::path file =
        ask_for_path("The path of a heightmap or a model. You can also drop one on the window.");
    if (ImGui::Button("Import (Enter)") || studio_.confirms)
        return studio_.import(file, studio_.ahead(), false);
    if (takes_file(studio_.desk.selected(), file)) {
        ImGui::SameLine();
        if (ImGui::Button("Into the selection")) return studio_.import(file, {}, true);
    }
    if (!is_mesh_file(file)) return false;
    ImGui::SameLine();
    if (!ImGui::Button("As a stamp")) return false;
    studio_.toolbox.chosen = Toolbox::build;
    return studio_.desk.conclude(load_stamp(studio_.toolbox.brush, file),
                                 "Stamping " + printable_path(file.filename()));
}

bool Dialogs::show_save_as() {
    const std::filesystem::path file =
        ask_for_path("Save the scene as this file, and its sculpting in a folder beside it.");
    std::error_code ignored;
    const bool replaces = std::filesystem::exists(file, ignored) &&
                          !std::filesystem::equivalent(file, studio_.desk.text().file(), ignored);
    const bool is_chosen = replaces ? ImGui::Button("Replace that file")
                                    : ImGui::Button("Save (Enter)") || studio_.confirms;
    return is_chosen && studio_.desk.save_as(file);
}

bool Dialogs::show_quit() {
    ImGui::TextWrapped("%s has changes that are not saved.",
                       printable_path(studio_.desk.text().file().filename()).c_str());
    if (ImGui::Button("Save (Enter)") || studio_.confirms) studio_.wishes_to_quit = studio_.save();
    ImGui::SameLine();
    if (ImGui::Button("Discard them")) studio_.wishes_to_quit = true;
    return studio_.wishes_to_quit;
}

}  // namespace karst::sandbox::edit
