#include "sandbox/edit/pour_tool.hpp"

#include <fmt/format.h>

#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {

void PourTool::hover(const Pointer* pointer) {
    hovered_ = pointer != nullptr ? pointer->hit(context_.world()) : std::nullopt;
}

void PourTool::drag(const Pointer& pointer, double seconds) {
    const std::optional<Hit> ground = pointer.hit(context_.world());
    if (!ground) return;
    Water water = context_.world().water();
    const Result<double> poured = water.pour(ground->point + ground->normal * water.def().cell_size,
                                             (pointer.inverts ? -rate_ : rate_) * seconds);
    if (!poured) return context_.complain(poured.error());
    poured_ += *poured;
    context_.say(fmt::format("Poured {:.1f} cubic metres", poured_));
}

void PourTool::show(const ViewportOverlay& lens, DebugDraw& /*sketch*/) const {
    if (hovered_) lens.dot_at(hovered_->point, 6, IM_COL32(90, 170, 255, 255));
}

void PourTool::options() {
    slider("Rate", rate_, 0.1, 1000, "%.1f m³/s");
    note("This water goes with the next change. Add a lake or a spring to keep some.");
}

std::string PourTool::hint() const { return "Hold to pour water. Shift takes it away."; }

}  // namespace karst::sandbox::edit
