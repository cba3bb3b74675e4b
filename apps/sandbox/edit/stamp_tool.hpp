#pragma once

#include "sandbox/edit/preview.hpp"

namespace karst::sandbox::edit {

/// Digs, builds or paints a shape: once for a click, and along the ground for a drag.
class StampTool final : public Tool {
public:
    enum class Work { dig, build, paint };
    StampTool(EditorContext& context, BrushSettings& settings, Work work)
        : context_(context), settings_(settings), work_(work) {}

    void hover(const Pointer* pointer) override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer, double seconds) override;
    void release() override;
    void show(const ViewportOverlay& lens, DebugDraw& sketch) const override {
        preview_.show(lens, sketch, colour_);
    }
    void options() override;
    std::string hint() const override;

private:
    Work work(bool inverts) const;
    void stamp(std::span<const Hit> places, bool inverts);

    EditorContext& context_;
    BrushSettings& settings_;
    Work work_;
    bool paints_by_slope_ = false;
    std::vector<Hit> trail_;  ///< Of the stroke.
    ImVec2 stamped_at_;
    std::string material_;
    Preview preview_;
    ImU32 colour_ = adding_colour;
};

}  // namespace karst::sandbox::edit
