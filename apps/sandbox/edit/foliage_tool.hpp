#pragma once

#include <random>

#include "sandbox/edit/preview.hpp"

namespace karst::sandbox::edit {

/// Plants and removes foliage.
class FoliageTool final : public Tool {
public:
    FoliageTool(EditorContext& context, BrushSettings& settings)
        : context_(context), settings_(settings) {}

    void hover(const Pointer* pointer) override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer, double seconds) override;
    void release() override;
    void show(const ViewportOverlay& lens, DebugDraw& sketch) const override {
        preview_.show(lens, sketch, colour_);
    }
    void options() override;
    std::string hint() const override { return "Hold to plant. Shift removes. [ ]: size."; }

private:
    void plant(const Hit& at, const FoliageDef& type);
    void clear(const Hit& at, const std::string& type);

    EditorContext& context_;
    BrushSettings& settings_;
    std::string type_;  ///< If the volume has none such, its first.
    bool removes_all_types_ = false;
    double rate_ = 8, owed_ = 0;  ///< Plants a second, and plants.
    VolumeId volume_;             ///< Of the stroke.
    std::minstd_rand random_{std::random_device{}()};
    Preview preview_;
    ImU32 colour_ = adding_colour;
};

}  // namespace karst::sandbox::edit
