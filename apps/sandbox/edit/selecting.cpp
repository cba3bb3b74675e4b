#include "sandbox/edit/selecting.hpp"

#include <algorithm>
#include <cmath>

#include "editor/groups.hpp"

namespace karst::sandbox::edit {
namespace {

constexpr double marker_points = 13.5;
constexpr ImU32 locked_colour = IM_COL32(150, 155, 165, 255);

/// With the others of its outermost group.
std::vector<SceneItem> with_its_group(const EditorContext& context, const SceneItem& thing) {
    const std::string group = editor::group_within("", thing);
    return group.empty() ? std::vector{thing} : editor::members_of(group, context.things());
}

}  // namespace

void Selector::drag(const Pointer& pointer) {
    if (from_) to_ = pointer;
}

bool Selector::is_rectangle() const {
    return from_ && std::hypot(to_->at.x - from_->at.x, to_->at.y - from_->at.y) >= 5;
}

// A terrain lies under any rectangle, and so must be within it whole.
bool Selector::encloses(const SceneItem& thing) const {
    const auto is_within = [&](WorldPos place) {
        const std::optional<ImVec2> at = to_->lens.project(place);
        return at && (at->x - from_->at.x) * (at->x - to_->at.x) <= 0 &&
               (at->y - from_->at.y) * (at->y - to_->at.y) <= 0;
    };
    const WorldPos centre = thing.transform.position;
    if (!thing.is_ground()) return is_within(centre);
    const auto& [min, max] = thing.box;
    return is_within({min.x, centre.y, min.z}) && is_within({min.x, centre.y, max.z}) &&
           is_within({max.x, centre.y, min.z}) && is_within({max.x, centre.y, max.z});
}

void Selector::click(const Pointer& pointer) {
    const SceneItem* thing = pick(context_, pointer);
    const bool adds = pointer.inverts || pointer.adds;
    if (thing == nullptr) {
        if (!adds) context_.select(nullptr);
        return;
    }
    const std::vector<SceneItem> group = with_its_group(context_, *thing);
    if (adds) {
        context_.set_selected(group, !context_.is_selected(*thing));
    } else if (context_.is_selected(*thing) && context_.selection().size() <= group.size()) {
        context_.select(thing);
    } else {
        context_.select(nullptr);
        context_.set_selected(group, true);
    }
    if (context_.is_selected(*thing)) context_.set_selected({thing, 1}, true);
}

void Selector::release() {
    if (!from_) return;
    if (is_rectangle()) {
        std::vector<SceneItem> found;
        for (const SceneItem& thing : context_.things()) {
            if (!thing.is_hidden && !thing.is_locked && encloses(thing))
                std::ranges::copy(with_its_group(context_, thing), std::back_inserter(found));
        }
        if (!from_->inverts && !from_->adds) context_.select(nullptr);
        context_.set_selected(found, true);
    } else {
        click(*from_);
    }
    context_.say_selection();
    from_.reset();
}

void Selector::show() const {
    if (!is_rectangle()) return;
    const ImVec2 min{std::min(from_->at.x, to_->at.x), std::min(from_->at.y, to_->at.y)};
    const ImVec2 max{std::max(from_->at.x, to_->at.x), std::max(from_->at.y, to_->at.y)};
    ImGui::GetBackgroundDrawList()->AddRectFilled(min, max, IM_COL32(255, 176, 46, 40));
    ImGui::GetBackgroundDrawList()->AddRect(min, max, selection_colour);
}

const SceneItem* pick(EditorContext& context, const Pointer& pointer) {
    for (const SceneItem& thing : context.things()) {
        const WorldPos at = thing.transform.position;
        if (!thing.is_volume() && !thing.is_hidden && !thing.is_locked &&
            pointer.lens.distance(pointer.at, at, at) < marker_points)
            return &thing;
    }
    const auto hit = pointer.hit(context.world());
    const SceneItem* thing = hit ? context.find(hit->volume) : nullptr;
    return thing != nullptr && !thing->is_locked ? thing : nullptr;
}

void show_things(const EditorContext& context, const ViewportOverlay& lens, bool outlines) {
    for (const SceneItem& thing : context.things()) {
        if (thing.is_hidden) continue;
        const bool is_selected = context.is_selected(thing);
        const ImU32 colour = thing.is_locked ? locked_colour
                             : is_selected   ? selection_colour
                                             : IM_COL32(235, 240, 245, 255);
        if (!thing.is_volume()) {
            lens.dot_at(thing.transform.position, 4, colour);
            if (outlines) lens.label(thing.transform.position, thing.name, colour);
        } else if (is_selected && outlines) {
            const auto* terrain = std::get_if<Terrain>(&thing.def.base);
            if (terrain != nullptr && terrain->tiling) {
                lens.box({}, thing.box.min - WorldPos{}, thing.box.max - WorldPos{}, colour);
            } else {
                lens.box(thing.transform, thing.def.size / -2, thing.def.size / 2, colour);
            }
        }
    }
}

}  // namespace karst::sandbox::edit
