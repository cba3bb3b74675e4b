#pragma once

#include "sandbox/edit/tool.hpp"

namespace karst::sandbox::edit {

/// Pours water to see where it runs. The level keeps none of it.
class PourTool final : public Tool {
public:
    explicit PourTool(EditorContext& context) : context_(context) {}

    void hover(const Pointer* pointer) override;
    void press(const Pointer& /*pointer*/) override { poured_ = 0; }
    void drag(const Pointer& pointer, double seconds) override;
    void release() override {}
    void show(const ViewportOverlay& lens, DebugDraw& sketch) const override;
    void options() override;
    std::string hint() const override;

private:
    EditorContext& context_;
    std::optional<Hit> hovered_;
    double rate_ = 10, poured_ = 0;  ///< Cubic metres: in a second, and since the press.
};

}  // namespace karst::sandbox::edit
