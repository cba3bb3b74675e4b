#include "sandbox/edit/toolbox.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "sandbox/edit/foliage_tool.hpp"
#include "sandbox/edit/gizmo.hpp"
#include "sandbox/edit/pour_tool.hpp"
#include "sandbox/edit/region_tool.hpp"
#include "sandbox/edit/sculpt_tool.hpp"
#include "sandbox/edit/spline_tool.hpp"
#include "sandbox/edit/stamp_tool.hpp"
#include "sandbox/edit/tile_tool.hpp"

namespace karst::sandbox::edit {

Toolbox::Toolbox(EditorContext& context)
    : context_(context),
      tools_{std::make_unique<Gizmo>(context, Gizmo::Mode::move),
             std::make_unique<Gizmo>(context, Gizmo::Mode::turn),
             std::make_unique<SculptTool>(context, brush),
             std::make_unique<StampTool>(context, brush, StampTool::Work::dig),
             std::make_unique<StampTool>(context, brush, StampTool::Work::build),
             std::make_unique<StampTool>(context, brush, StampTool::Work::paint),
             std::make_unique<FoliageTool>(context, brush),
             std::make_unique<TileTool>(context),
             std::make_unique<PourTool>(context),
             std::make_unique<SplineTool>(context),
             std::make_unique<Gizmo>(context, Gizmo::Mode::scale),
             std::make_unique<RegionTool>(context)} {}

void Toolbox::next_brush() {
    const std::span<const char* const> all =
        chosen == sculpt ? std::span<const char* const>(brush_names) : form_names;
    int& index = chosen == sculpt ? brush.brush : brush.form;
    index = (index + 1) % static_cast<int>(all.size());
    context_.say(fmt::format("Brush: {}", all[index]));
}

void Toolbox::next_material() {
    const std::vector<std::string> all = material_names(context_);
    auto at = std::ranges::find(all, brush.material);
    if (at != all.end()) ++at;
    brush.material = at == all.end() ? all[0] : *at;
    context_.say("Material: " + brush.material);
}

void Toolbox::resize(double factor) {
    brush.radius =
        std::clamp(brush.radius * factor, BrushSettings::least_radius, BrushSettings::most_radius);
    context_.say(fmt::format("Radius: {:.2f} m", brush.radius));
}

bool Toolbox::paste_stamp(const std::filesystem::path& file) {
    chosen = region;
    return static_cast<RegionTool&>(tool()).load(file);
}

}  // namespace karst::sandbox::edit
