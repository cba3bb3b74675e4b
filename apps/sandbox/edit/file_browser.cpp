#include "sandbox/edit/file_browser.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <algorithm>

#include "sandbox/edit/widgets.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {
namespace {

std::string size_text(std::uintmax_t bytes) {
    return bytes < 1'000'000 ? fmt::format("{} kB", (bytes + 999) / 1000)
                             : fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

/// A long path loses its beginning.
std::string end_that_fits(const std::string& text, float width) {
    const char* from = text.c_str();
    while (*from != '\0' && (ImGui::CalcTextSize(from).x > width || (*from & 0xC0) == 0x80)) ++from;
    return from == text.c_str() ? text : std::string("...") + from;
}

}  // namespace

FileBrowser::FileBrowser(FileRequest request, const std::filesystem::path& level_folder)
    : request_(std::move(request)), level_folder_(editor::typed_path(".", level_folder)) {
    std::error_code ignored;
    const std::filesystem::path own = editor::typed_path(".", request_.file.parent_path());
    const bool has_own = !request_.file.empty() && is_directory(own, ignored);
    folder_ = has_own ? own : level_folder_;
    enter(folder_);
    if (has_own) name_ = editor::text_of(request_.file.filename());
}

void FileBrowser::enter(const std::filesystem::path& folder) {
    Result<std::vector<editor::FolderEntry>> entries = editor::list_folder(folder);
    complaint_ = entries ? "" : entries.error().message;
    wants_focus_ = true;
    if (!entries) return;
    folder_ = folder;
    entries_ = *std::move(entries);
    scrolls_home_ = true;
    // A name to save under goes along.
    if (request_.extension.empty()) name_.clear();
    filter();
}

void FileBrowser::filter() {
    listed_.clear();
    std::ranges::copy_if(entries_, std::back_inserter(listed_), [&](const auto& entry) {
        return lists_all_ || (!editor::text_of(entry.name).starts_with('.') &&
                              (entry.is_folder || !request_.lists || request_.lists(entry.name)));
    });
}

std::string FileBrowser::question() const {
    if (replacing_) return "Replace " + printable_path(replacing_->first.filename()) + "?";
    return takes_text_ ? request_.title : "";
}

bool FileBrowser::show(bool escapes) {
    if (replacing_) return show_replacing(escapes);
    ImGui::TextUnformatted(request_.title.c_str());
    show_places();
    const bool is_double_clicked = show_entries();
    show_name();
    if (show_actions(is_double_clicked || is_enter_pressed())) return true;
    ImGui::SameLine();
    const bool cancels = ImGui::Button("Cancel") || escapes;
    ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::CalcTextSize("All files").x - 38);
    if (ImGui::Checkbox("All files", &lists_all_)) filter();
    return cancels;
}

void FileBrowser::show_places() {
    const std::array<std::pair<const char*, std::filesystem::path>, 4> places = {
        {{"Up", folder_.parent_path()},
         {"Level's folder", level_folder_},
         {"Home", editor::home_folder()},
         {"Working folder", editor::typed_path(".", {})}}};
    for (const auto& [label, place] : places) {
        if (&place != &places[0].second) ImGui::SameLine();
        if (ImGui::Button(label) && !place.empty()) enter(place);
    }
    if (!request_.extension.empty()) {
        ImGui::SameLine();
        if (ImGui::Button("New folder")) make_folder();
    }
    ImGui::TextDisabled(
        "%s",
        end_that_fits(printable_path(folder_), ImGui::GetContentRegionAvail().x - 20).c_str());
}

bool FileBrowser::show_entries() {
    ImGui::BeginChild("Entries", {0, std::clamp(ImGui::GetIO().DisplaySize.y - 230, 60.0F, 340.0F)},
                      true);
    if (std::exchange(scrolls_home_, false)) ImGui::SetScrollY(0);
    if (listed_.empty()) note("This folder has no such files.");
    std::optional<editor::FolderEntry> clicked;
    bool is_double_clicked = false;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(listed_.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const editor::FolderEntry& entry = listed_[i];
            const bool is_chosen = !entry.is_folder && editor::text_of(entry.name) == name_;
            if (text_row(i, printable_path(entry.name) + (entry.is_folder ? "/" : ""), is_chosen,
                         entry.is_folder ? "" : size_text(entry.bytes))) {
                clicked = entry;
                is_double_clicked = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
            }
        }
    }
    ImGui::EndChild();
    if (!clicked) return false;
    // A folder opens at the first click, so the second of two must not choose what is in it.
    if (is_double_clicked) return !clicked->is_folder && editor::text_of(clicked->name) == name_;
    clicked->is_folder ? enter(folder_ / clicked->name)
                       : static_cast<void>(name_ = editor::text_of(clicked->name));
    return false;
}

void FileBrowser::show_name() {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted("Name");
    ImGui::SameLine();
    if (wants_focus_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    text_input("##name", name_);
    takes_text_ = ImGui::IsItemActive();
    wants_focus_ = wants_focus_ && !takes_text_;
}

bool FileBrowser::show_actions(bool confirms) {
    const std::filesystem::path file = editor::typed_path(name_, folder_);
    for (const FileAction& action : request_.actions) {
        const bool is_first = &action == request_.actions.data();
        if (!is_first && action.suits && !action.suits(file)) continue;
        if (!is_first) ImGui::SameLine();
        if ((toggle_button(action.label.c_str(), is_first) || (is_first && confirms)) &&
            choose(action))
            return true;
    }
    return false;
}

bool FileBrowser::show_replacing(bool escapes) {
    ImGui::TextWrapped("%s is there already. What it holds will be lost.",
                       printable_path(replacing_->first).c_str());
    // Enter is no answer here, since it may be pressed once too often.
    const bool replaces = ImGui::Button("Replace it");
    ImGui::SameLine();
    if (!ImGui::Button("Choose another name") && !escapes && !replaces) return false;
    const auto [file, action] = *std::exchange(replacing_, {});
    wants_focus_ = true;
    return replaces && action.run(file);
}

void FileBrowser::make_folder() {
    const std::filesystem::path folder = editor::typed_path(name_, folder_);
    wants_focus_ = true;
    if (name_.empty() || folder.extension() == request_.extension) {
        complaint_ = "Type the folder's name under Name, and then press New folder.";
        return;
    }
    std::error_code failure;
    create_directories(folder, failure);
    if (failure) {
        complaint_ = "cannot make " + printable_path(folder) + ": " + failure.message();
        return;
    }
    name_ = editor::text_of(request_.file.filename());
    enter(folder);
}

bool FileBrowser::choose(const FileAction& action) {
    std::filesystem::path file = editor::typed_path(name_, folder_);
    std::error_code ignored;
    complaint_.clear();
    wants_focus_ = true;
    if (name_.empty()) {
        complaint_ = "Choose a file, or type its name.";
        return false;
    }
    if (is_directory(file, ignored)) {
        name_ = request_.extension.empty() ? "" : editor::text_of(request_.file.filename());
        enter(file);
        return false;
    }
    if (request_.extension.empty()) {
        if (exists(file, ignored)) return action.run(file);
        complaint_ = "there is no file " + printable_path(file);
        return false;
    }
    if (file.extension() != request_.extension) file += request_.extension;
    if (!(request_.replaces ? request_.replaces(file) : exists(file, ignored)))
        return action.run(file);
    replacing_ = {file, action};
    return false;
}

}  // namespace karst::sandbox::edit
