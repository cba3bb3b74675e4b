#include "sandbox/edit/dialogs.hpp"

#include <algorithm>

#include "sandbox/edit/widgets.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {
namespace {

using Question = LevelCommands::Question;

constexpr int heightmap_ground = static_cast<int>(editor::preset_names.size());

}  // namespace

void Dialogs::show() {
    constexpr const char* name = "Dialog";
    const bool escapes = is_escape_pressed() && !close_top_popup(is_shown_ ? 1 : 0);
    const auto is_wanted = [&] {
        return context_.file_request || context_.asks_to_erode ||
               commands_.question() != Question::none;
    };
    question_.clear();
    if (!context_.file_request) browser_.reset();
    const bool is_new = !is_shown_ && is_wanted();
    if (is_new) {
        context_.say("");
        ImGui::OpenPopup(name);
    }
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    // By its top, so that no button moves when a complaint comes or goes.
    const float top = context_.file_request ? std::max(20.0F, screen.y / 2 - 270) : screen.y / 4;
    ImGui::SetNextWindowPos({screen.x / 2, top}, ImGuiCond_Always, {0.5F, 0});
    ImGui::SetNextWindowSize({std::min(context_.file_request ? 620.0F : 440.0F, screen.x - 16), 0});
    is_shown_ = ImGui::BeginPopupModal(name, nullptr,
                                       ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    if (!is_shown_) return;
    context_.file_request ? show_browser(escapes) : show_question(escapes);
    if (browser_ && !browser_->complaint().empty()) {
        complaint(browser_->complaint());
    } else if (context_.is_complaint()) {
        complaint(context_.message());
    }
    is_shown_ = is_wanted();
    if (!is_shown_) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void Dialogs::show_browser(bool escapes) {
    if (!browser_) {
        browser_.emplace(*context_.file_request, context_.text().file().parent_path());
        ++request_number_;
    }
    // What an action does may ask for the next file.
    std::optional<FileRequest> request = std::exchange(context_.file_request, {});
    ImGui::PushID(request_number_);
    const bool is_finished = browser_->show(escapes);
    ImGui::PopID();
    if (is_finished || context_.file_request) {
        browser_.reset();
        return;
    }
    context_.file_request = std::move(request);
    question_ = browser_->question();
}

void Dialogs::show_question(bool escapes) {
    switch (commands_.question()) {
        case Question::none:
            if (context_.asks_to_erode) question_ = erosion_.show(escapes);
            return;
        case Question::new_level: show_new_level(); break;
        case Question::unsaved: show_unsaved(); break;
        case Question::changed_on_disk: show_changed_on_disk(); break;
    }
    ImGui::SameLine();
    if (ImGui::Button("Cancel") || escapes) commands_.cancel();
}

void Dialogs::show_new_level() {
    using editor::NewLevelDef;
    question_ = "A new level of which ground?";
    ImGui::TextUnformatted("New level");
    std::vector<const char*> grounds(editor::preset_names.begin(), editor::preset_names.end());
    grounds.push_back("Heightmap");
    choice_grid(grounds, ground_, 3);
    row_label("Width (m)");
    ImGui::InputDouble("##width", &new_level_.width, 0, 0, "%.0f",
                       ImGuiInputTextFlags_AutoSelectAll);
    if (ground_ == heightmap_ground) {
        show_heightmap_choice();
    } else {
        row_label("Seed");
        constexpr std::int64_t step = 1;
        ImGui::InputScalar("##seed", ImGuiDataType_S64, &new_level_.seed, &step, nullptr, nullptr,
                           ImGuiInputTextFlags_AutoSelectAll);
        new_level_.seed = std::clamp<std::int64_t>(new_level_.seed, 0, 1'000'000'000);
    }
    ImGui::Spacing();
    if (!toggle_button("Create", true) && !is_enter_pressed()) return;
    NewLevelDef def = new_level_;
    if (ground_ != heightmap_ground) {
        def.preset = static_cast<Preset>(ground_);
        def.heightmap.clear();
    } else if (def.heightmap.empty()) {
        context_.complain({ErrorCode::not_found, "Choose the heightmap's file first."});
        return;
    }
    commands_.create(def);
}

void Dialogs::show_heightmap_choice() {
    row_label("File");
    if (ImGui::Button("Choose...")) {
        const auto take = [this](const std::filesystem::path& file) {
            new_level_.heightmap = file;
            context_.say("");
            return true;
        };
        context_.file_request = {.title = "Start from which heightmap?",
                                 .lists = editor::is_heightmap_file,
                                 .actions = {{"Choose", take}},
                                 .file = new_level_.heightmap};
    }
    ImGui::SameLine();
    ImGui::TextUnformatted(printable_path(new_level_.heightmap.filename()).c_str());
}

void Dialogs::show_unsaved() {
    question_ = "Save before closing?";
    ImGui::TextWrapped("%s has changes that are not saved.",
                       printable_path(context_.text().file().filename()).c_str());
    ImGui::Spacing();
    if (toggle_button("Save", true) || is_enter_pressed()) commands_.save();
    ImGui::SameLine();
    if (ImGui::Button("Discard them")) commands_.go_on();
}

void Dialogs::show_changed_on_disk() {
    question_ = "Write over what another program wrote?";
    ImGui::TextWrapped("Another program has changed %s. Saving would lose that.",
                       printable_path(context_.text().file().filename()).c_str());
    ImGui::Spacing();
    if (ImGui::Button("Write over it")) commands_.overwrite();
    ImGui::SameLine();
    if (ImGui::Button("Save as...")) commands_.ask_to_save_as();
}

}  // namespace karst::sandbox::edit
