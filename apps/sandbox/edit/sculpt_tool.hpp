#pragma once

#include "sandbox/edit/preview.hpp"

namespace karst::sandbox::edit {

/// The brushes that move the surface.
class SculptTool final : public Tool {
public:
    SculptTool(EditorContext& context, BrushSettings& settings)
        : context_(context), settings_(settings) {}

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
    Sculpt sculpt(const Hit& at, bool inverts) const;

    EditorContext& context_;
    BrushSettings& settings_;
    std::optional<Hit> start_;
    double owed_ = 0;  ///< Seconds of the stroke that are yet to be made.
    WorldPos ramp_end_;
    Preview preview_;
    ImU32 colour_ = adding_colour;
};

}  // namespace karst::sandbox::edit
