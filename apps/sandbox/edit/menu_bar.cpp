#include "sandbox/edit/menu_bar.hpp"

#include <algorithm>

#include "sandbox/edit/selection_commands.hpp"
#include "sandbox/edit/widgets.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {
namespace {

constexpr std::array<const char*, 5> menu_names = {"File", "Edit", "Add", "View", "History"};
constexpr const char* play_label = "Play (Tab)";
constexpr float bar_row_height = 26, bar_margin = 5;

/// The top left corners of the menus, of the tools, and of Play.
std::vector<ImVec2> bar_corners() {
    std::vector<ImVec2> corners;
    ImVec2 at{0, bar_margin};
    const auto add = [&](const char* label, float gap) {
        const float width = ImGui::CalcTextSize(label).x + 10;
        at.x += gap;
        if (at.x + width > ImGui::GetIO().DisplaySize.x - 4) at = {8, at.y + bar_row_height};
        corners.push_back(at);
        at.x += width;
    };
    for (const char* name : menu_names) add(name, corners.empty() ? 8 : 4);
    for (const char* name : Toolbox::names) add(name, corners.size() == menu_names.size() ? 20 : 4);
    add(play_label, 20);
    return corners;
}

}  // namespace

float MenuBar::height() { return bar_corners().back().y + bar_row_height + 1; }

void MenuBar::show() {
    constexpr std::array menus = {&MenuBar::show_file_menu, &MenuBar::show_edit_menu,
                                  &MenuBar::show_add_menu, &MenuBar::show_view_menu,
                                  &MenuBar::show_history};
    const std::vector<ImVec2> corners = bar_corners();
    for (std::size_t i = 0; i < menus.size(); ++i) {
        ImGui::SetCursorPos(corners[i]);
        if (ImGui::Button(menu_names[i])) ImGui::OpenPopup(menu_names[i]);
        const float top = corners[i].y + bar_row_height;
        ImGui::SetNextWindowPos({corners[i].x, top});
        ImGui::SetNextWindowSizeConstraints(
            {0, 0}, {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y - top - 4});
        if (!ImGui::BeginPopup(menu_names[i])) continue;
        (this->*menus[i])();
        ImGui::EndPopup();
    }
    for (int i = 0; i < std::ssize(Toolbox::names); ++i) {
        ImGui::SetCursorPos(corners[menus.size() + i]);
        if (toggle_button(Toolbox::names[i], i == editor_state_.toolbox.chosen))
            editor_state_.toolbox.chosen = i;
    }
    ImGui::SetCursorPos(corners.back());
    if (ImGui::Button(play_label)) editor_state_.wishes_to_play = true;
}

void MenuBar::show_file_menu() {
    LevelCommands& commands = editor_state_.commands;
    if (ImGui::IsWindowAppearing()) recent_files_ = LevelCommands::recent_files();
    if (ImGui::MenuItem("New...", "Ctrl+N")) commands.ask_for_new();
    if (ImGui::MenuItem("Open...", "Ctrl+O")) commands.ask_to_open();
    if (ImGui::MenuItem("Import...", "Ctrl+I")) editor_state_.ask_to_import();
    if (ImGui::MenuItem("Save", "Ctrl+S")) commands.save();
    if (ImGui::MenuItem("Save as...", "Ctrl+Shift+S")) commands.ask_to_save_as();
    show_recent_files();
    ImGui::Separator();
    if (ImGui::MenuItem("Quit", "Ctrl+Q")) commands.ask_to_quit();
}

void MenuBar::show_recent_files() {
    if (recent_files_.empty()) return;
    ImGui::Separator();
    ImGui::TextDisabled("Recent");
    for (int i = 0; i < std::ssize(recent_files_); ++i) {
        const std::filesystem::path& file = recent_files_[i];
        if (text_row(i, printable_path(file.filename()), false,
                     printable_path(file.parent_path().filename()))) {
            editor_state_.commands.open_file(file);
            ImGui::CloseCurrentPopup();
        }
        if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", printable_path(file).c_str());
    }
}

void MenuBar::show_edit_menu() {
    const std::string undone = context_.level().undo_label();
    const std::string redone = context_.level().redo_label();
    if (ImGui::MenuItem(("Undo " + undone).c_str(), "Ctrl+Z", false, !undone.empty()))
        context_.undo();
    if (ImGui::MenuItem(("Redo " + redone).c_str(), "Ctrl+Y", false, !redone.empty()))
        context_.redo();
    show_selection_menu(editor_state_);
    ImGui::Separator();
    if (ImGui::MenuItem("Erode terrain...", "Ctrl+E")) context_.asks_to_erode = true;
}

void MenuBar::show_add_menu() {
    for (int i = 0; i < std::ssize(addition_names); ++i) {
        const auto what = static_cast<Addition>(i);
        if (ImGui::MenuItem(addition_names[i], nullptr, false,
                            what != Addition::ground_copy || context_.text().scene().ground))
            editor_state_.add(what);
    }
    if (ImGui::MenuItem("Heightmap or model...", "Ctrl+I")) editor_state_.ask_to_import();
}

void MenuBar::show_view_menu() {
    if (ImGui::MenuItem("Frame", "F")) editor_state_.frame_selection();
    if (ImGui::MenuItem("From the top", "V", editor_state_.navigator.is_on_top()))
        editor_state_.navigator.switch_top_view();
    ImGui::Separator();
    if (ImGui::MenuItem("Play", "Tab")) editor_state_.wishes_to_play = true;
    if (ImGui::MenuItem("Play from the camera", "Shift+Tab")) editor_state_.play_from_camera();
}

// It stays open, so that one can go back and forth.
void MenuBar::show_history() {
    std::vector<std::string> labels = context_.level().history();
    labels.insert(labels.begin(), "The level as it was opened");
    const int done = static_cast<int>(context_.level().steps_done());
    std::optional<int> clicked;
    for (int i = 0; i < std::ssize(labels); ++i) {
        const ImVec4 colour = ImGui::GetStyleColorVec4(ImGuiCol_Text);
        ImGui::PushStyleColor(ImGuiCol_Text, {colour.x, colour.y, colour.z, i > done ? 0.45F : 1});
        if (text_row(i, labels[i], i == done)) clicked = i;
        ImGui::PopStyleColor();
        if (i == done && ImGui::IsWindowAppearing()) ImGui::SetScrollHereY();
    }
    if (!clicked || *clicked == done) return;
    context_.finish_work();
    context_.conclude(context_.level().go_to_step(*clicked), "History: " + labels[*clicked]);
}

}  // namespace karst::sandbox::edit
