#pragma once

#include "sandbox/edit/studio.hpp"

namespace karst::sandbox::edit {

/// Shows the dialog that the studio asks for.
class Dialogs {
public:
    explicit Dialogs(Studio& studio) : studio_(studio) {}

    void show();
    /// Whether what is typed now reaches the path.
    bool takes_text() const { return takes_text_; }

private:
    std::filesystem::path ask_for_path(const char* question);
    // These give whether they are finished.
    bool show_import();
    bool show_save_as();
    bool show_quit();

    Studio& studio_;
    Studio::Dialog shown_ = Studio::Dialog::none;
    std::string path_;
    bool takes_text_ = false, wants_focus_ = false;
};

}  // namespace karst::sandbox::edit
