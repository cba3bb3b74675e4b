#pragma once

#include "sandbox/edit/region_preview.hpp"
#include "sandbox/edit/tool.hpp"

namespace karst::sandbox::edit {

/// Selects a box of ground and copies it; and turns, mirrors and pastes a copy or a stamp.
class RegionTool final : public Tool {
public:
    explicit RegionTool(EditorContext& context) : context_(context) {}

    void hover(const Pointer* pointer) override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer, double seconds) override;
    void release() override;
    bool take_key(const SDL_Keysym& key) override;
    void show(const ViewportOverlay& lens, DebugDraw& sketch) const override;
    void options() override;
    std::string hint() const override;

    /// Makes a stamp the copy to paste. Gives whether that worked.
    bool load(const std::filesystem::path& file);

private:
    enum Mode { selecting, pasting };

    /// The sides of the box are numbered -X, +X, -Y, +Y, -Z, +Z.
    WorldPos handle_of(int side) const;
    std::optional<int> handle_at(const Pointer& pointer) const;
    void move_side(int side, const Pointer& pointer);
    void span_to(const Pointer& pointer);

    void copy();
    bool take(const Result<RegionCopy>& copy);
    void turn_by(double degrees);
    void paste();
    void keep();

    void box_options();
    void paste_options();
    void stamp_options();

    EditorContext& context_;
    int mode_ = selecting;

    std::optional<Bounds> box_;
    std::string volume_;                    ///< The one that the box was begun on.
    bool takes_all_volumes_ = true;         ///< If not, only the one that the pointer is on.
    std::optional<WorldPos> first_corner_;  ///< While a box is dragged out.
    std::optional<int> hovered_side_, dragged_side_;

    Paste paste_{.snaps = true};
    RegionPreview preview_;
    bool is_placed_ = false;  ///< Whether the pointer is over ground.
    VolumeId pointed_at_;
    double turn_ = 0, lift_ = 0;
    std::string stamp_name_;
};

}  // namespace karst::sandbox::edit
