#pragma once

#include <future>

#include "sandbox/edit/editor_state.hpp"

namespace karst::sandbox::edit {

/// Asks how to erode a terrain, and shows the progress while a thread works that out. The level
/// changes only at the end.
class ErosionDialog {
public:
    explicit ErosionDialog(EditorState& editor_state)
        : editor_state_(editor_state), context_(editor_state.context) {}
    ErosionDialog(const ErosionDialog&) = delete;
    ErosionDialog& operator=(const ErosionDialog&) = delete;
    ~ErosionDialog() { stop(); }

    /// Its widgets, while EditorContext::asks_to_erode. Gives what it asks or does.
    std::string show(bool escapes);

private:
    /// Takes the selected terrain or else the first, with sizes that suit it.
    void open();
    void choose(const SceneItem& terrain);
    const SceneItem* terrain() const;
    void show_options();
    void show_region();
    void start();
    void finish();
    void stop();
    void close();

    EditorState& editor_state_;
    EditorContext& context_;
    bool is_open_ = false;
    std::string terrain_;  ///< Its name.
    ErosionOptions options_;
    bool has_water_ = true, slumps_ = false, has_region_ = false;
    double angle_ = 40;
    WorldPos middle_;              ///< Of the region.
    double width_ = 256;           ///< Of the region.
    float options_height_ = 1000;  ///< In points, as they were last shown.
    std::optional<Erosion> erosion_;
    std::future<Result<>> work_;
};

}  // namespace karst::sandbox::edit
