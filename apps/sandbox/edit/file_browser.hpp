#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "editor/folder_listing.hpp"

namespace karst::sandbox::edit {

/// A button of the browser.
struct FileAction {
    std::string label;
    /// Gives whether it worked. If not, the browser stays open, and shows the context's complaint.
    std::function<bool(const std::filesystem::path&)> run;
    /// Whether to offer it for a file. Unset: always.
    std::function<bool(const std::filesystem::path&)> suits = {};
};

/// To have the user choose a file, put one in EditorContext::file_request:
///
///     context.file_request = {.title = "Stamp which model?",
///                             .lists = is_mesh_file,
///                             .actions = {{"Open", [&](const auto& file) { return load(file);
///                             }}}};
struct FileRequest {
    std::string title;
    /// Which files are listed. Unset: all.
    std::function<bool(const std::filesystem::path&)> lists = {};
    /// Enter runs the first. They get an absolute path.
    std::vector<FileAction> actions;
    /// The file that is chosen at first, in whose folder it starts. Empty: none, in the level's.
    std::filesystem::path file = {};
    /// Set, as to ".toml", for a file that is to be written. It is added to a name that lacks it.
    std::string extension = {};
    /// Whether writing that file would lose something, so that the user is asked. Unset: whether it
    /// exists.
    std::function<bool(const std::filesystem::path&)> replaces = {};
};

/// The widgets that answer a FileRequest.
class FileBrowser {
public:
    FileBrowser(FileRequest request, const std::filesystem::path& level_folder);

    /// Gives whether it is finished, with a file or without.
    bool show(bool escapes);
    /// What it asks, once it can take the answer.
    std::string question() const;
    /// Why the last choice was refused, before any action ran.
    const std::string& complaint() const { return complaint_; }

private:
    void enter(const std::filesystem::path& folder);
    void filter();
    void show_places();
    /// Gives whether a file was double-clicked.
    bool show_entries();
    void show_name();
    bool show_actions(bool confirms);
    bool show_replacing(bool escapes);
    void make_folder();
    bool choose(const FileAction& action);

    FileRequest request_;
    std::filesystem::path level_folder_, folder_;
    std::vector<editor::FolderEntry> entries_, listed_;
    std::string name_, complaint_;
    /// The file that the user is asked about, and what would replace it.
    std::optional<std::pair<std::filesystem::path, FileAction>> replacing_;
    bool lists_all_ = false, wants_focus_ = true, takes_text_ = false, scrolls_home_ = false;
};

}  // namespace karst::sandbox::edit
