#include "sandbox/edit/foliage_tool.hpp"

#include <algorithm>
#include <cmath>

#include "sandbox/edit/pickers.hpp"
#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {

void FoliageTool::hover(const Pointer* pointer) {
    preview_ = {};
    if (pointer == nullptr || !settings_.shows_preview) return;
    colour_ = pointer->inverts ? removing_colour : adding_colour;
    if (const auto at = pointer->hit(context_.world()))
        preview_.lay_rings(context_.world(), *at, settings_.radius, settings_.falloff);
}

void FoliageTool::press(const Pointer& pointer) {
    const auto at = pointer.hit(context_.world());
    const SceneItem* thing = at ? context_.find(at->volume) : nullptr;
    if (thing == nullptr) return;
    context_.select(thing);
    if (thing->def.foliage.empty()) {
        context_.complain(
            {ErrorCode::not_found,
             thing->name + " has no type of plant. Add one under Foliage, at the right."});
        return;
    }
    context_.say(pointer.inverts ? "Remove plants" : "Plant");
    context_.level().begin_stroke(context_.message());
    volume_ = thing->volume;
    owed_ = 1;
}

void FoliageTool::drag(const Pointer& pointer, double seconds) {
    const SceneItem* thing = volume_ ? context_.find(volume_) : nullptr;
    const auto at = thing != nullptr ? pointer.hit(context_.world(), volume_) : std::nullopt;
    if (!at) return;
    const std::vector<FoliageDef>& types = thing->def.foliage;
    const auto named = std::ranges::find(types, type_, &FoliageDef::name);
    const FoliageDef& type = named == types.end() ? types[0] : *named;
    if (pointer.inverts) {
        clear(*at, removes_all_types_ ? "" : type.name);
        return;
    }
    owed_ += rate_ * std::min(seconds, 0.1);
    const int count = static_cast<int>(owed_);
    owed_ -= count;
    for (int i = 0; i < count; ++i) plant(*at, type);
}

void FoliageTool::plant(const Hit& at, const FoliageDef& type) {
    const auto share = [&] { return std::uniform_real_distribution<>()(random_); };
    const double radius = settings_.radius;
    const double out = radius * std::sqrt(share()) * (1 - settings_.falloff * share() / 2);
    const WorldPos over = on_circle({at.point + at.normal * radius, standing_on(at.normal)}, out,
                                    static_cast<int>(share() * 360), 360);
    const auto hit = context_.world().ray({over, -at.normal, 2 * radius}, {.volumes = {volume_}});
    if (!hit || !*hit || (*hit)->distance == 0) return;
    const auto planted =
        context_.world().add_plant({type.name, (*hit)->point, share() * 360,
                                    std::lerp(type.min_scale, type.max_scale, share()), volume_});
    if (!planted && planted.error().code != ErrorCode::not_found)
        context_.complain(planted.error());
}

void FoliageTool::clear(const Hit& at, const std::string& type) {
    constexpr auto budget = std::chrono::milliseconds(4);  // The rest goes in the next frames.
    const Vec3 around{settings_.radius, settings_.radius, settings_.radius};
    const auto plants = context_.world().plants({at.point - around, at.point + around}, type);
    if (!plants) {
        context_.complain(plants.error());
        return;
    }
    const auto deadline = std::chrono::steady_clock::now() + budget;
    for (const Plant& found : *plants) {
        if (found.id.volume != volume_ || length(found.position - at.point) > settings_.radius)
            continue;
        if (auto removed = context_.world().remove_plant(found.id); !removed)
            context_.complain(removed.error());
        if (std::chrono::steady_clock::now() > deadline) return;
    }
}

void FoliageTool::release() {
    if (std::exchange(volume_, {})) context_.end_stroke();
}

void FoliageTool::options() {
    std::vector<std::string> names;
    for (const SceneItem& thing : context_.things()) {
        for (const FoliageDef& type : thing.def.foliage) {
            if (std::ranges::find(names, type.name) == names.end()) names.push_back(type.name);
        }
    }
    if (names.empty()) note("Select a volume, and add a type of plant under Foliage.");
    if (!names.empty() && std::ranges::find(names, type_) == names.end()) type_ = names[0];
    row_label("Type");
    if (const std::string* picked = plant_combo(context_, "##type", type_, names)) type_ = *picked;
    slider("Radius", settings_.radius, BrushSettings::least_radius, BrushSettings::most_radius,
           "%.2f m");
    slider("Strength", rate_, 1, 300, "%.0f a second");
    slider("Falloff", settings_.falloff, 0, 1, "%.2f");
    ImGui::Checkbox("Remove every type", &removes_all_types_);
    ImGui::Checkbox("Preview (P)", &settings_.shows_preview);
}

}  // namespace karst::sandbox::edit
