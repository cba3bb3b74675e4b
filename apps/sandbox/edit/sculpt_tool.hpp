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
    Brush brush() const { return static_cast<Brush>(settings_.brush); }
    /// Where half a second of the stroke takes a point of the ground, at full strength.
    WorldPos moved(const Sculpt& stroke, const Hit& at, const Hit& ground) const;
    void show_own_options();
    void show_image_options();

    EditorContext& context_;
    BrushSettings& settings_;
    /// The fields that only some brushes have. Its `falloff` is that of its image.
    Sculpt own_{.falloff = 0.1};
    double bump_size_ = 0.5;   ///< The wavelength of noise, in radii.
    bool has_height_ = false;  ///< Whether Flatten goes to `height_`, as one of the terraces does.
    double height_ = 0;
    std::string image_name_;
    std::optional<Hit> start_;
    double owed_ = 0;  ///< Seconds of the stroke that are yet to be made.
    WorldPos ramp_end_;
    Preview preview_;
    ImU32 colour_ = adding_colour;
};

}  // namespace karst::sandbox::edit
