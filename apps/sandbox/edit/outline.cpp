#include "sandbox/edit/outline.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "editor/groups.hpp"
#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

constexpr float switch_width = 15, row_indent = 12;

/// A letter in a row, which is bright while it is on.
bool row_switch(const char* letter, bool is_on, const char* help) {
    ImGui::PushStyleColor(ImGuiCol_Text, is_on ? selection_colour : IM_COL32(95, 100, 108, 255));
    const bool is_pressed = ImGui::Selectable(letter, false, 0, {switch_width - 6, 0});
    ImGui::PopStyleColor();
    if (help != nullptr && ImGui::IsItemHovered()) ImGui::SetTooltip("%s", help);
    return is_pressed;
}

}  // namespace

void Outline::list(const std::string& outer, int depth) {
    std::set<std::string> listed;
    for (const SceneItem& thing : context_.things()) {
        if (!editor::is_in_group(thing, outer)) continue;
        const std::string group = editor::group_within(outer, thing);
        if (group.empty()) {
            rows_.push_back({thing.name, thing.type, {}, depth, {thing}});
        } else if (listed.insert(group).second) {
            rows_.push_back({editor::short_name(group), "group", group, depth,
                             editor::members_of(group, context_.things())});
            if (!closed_.contains(group)) list(group, depth + 1);
        }
    }
}

void Outline::show() {
    if (std::exchange(revision_, context_.revision()) != context_.revision()) {
        rows_.clear();
        list("", 0);
    }
    ImGui::BeginChild("Outline");
    if (ImGui::Selectable("Scene and palette", context_.selected() == nullptr))
        context_.select(nullptr);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows_.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            ImGui::PushID(index);
            show_row(index);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

void Outline::show_row(std::size_t index) {
    const Row& row = rows_[index];
    const auto are_all = [&](const auto& so) { return std::ranges::all_of(row.things, so); };
    const bool is_hidden = are_all(&SceneItem::is_hidden);
    const bool is_locked = are_all(&SceneItem::is_locked);
    const float right = ImGui::GetContentRegionAvail().x - 2 * switch_width;
    const float left = row_indent * static_cast<float>(row.depth + 1);
    if (!row.group.empty()) {
        ImGui::SetCursorPosX(left - row_indent);
        if (row_switch(closed_.contains(row.group) ? "+" : "-", false, nullptr)) {
            if (closed_.erase(row.group) == 0) closed_.insert(row.group);
            revision_ = -1;
        }
        ImGui::SameLine();
    }
    ImGui::SetCursorPosX(left);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (ImGui::Selectable("##row",
                          are_all([&](const auto& it) { return context_.is_selected(it); }), 0,
                          {std::max(1.0F, right - left - 2), 0}))
        click(index);
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        editor_state_.frame_selection();
    // Drawn apart, since a name is no label.
    const ImVec4 room{corner.x - 2, corner.y, corner.x + right - left - 2, corner.y + 100};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddText(nullptr, 0, corner,
                 ImGui::GetColorU32(is_hidden ? ImGuiCol_TextDisabled : ImGuiCol_Text),
                 row.name.c_str(), nullptr, 0, &room);
    const float type_at = room.z - ImGui::CalcTextSize(row.type.c_str()).x - 2;
    if (type_at > corner.x + ImGui::CalcTextSize(row.name.c_str()).x + 8)
        list.AddText({type_at, corner.y}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                     row.type.c_str());

    ImGui::SameLine(right + 4);
    if (row_switch("H", is_hidden, "Hidden in the editor (H)"))
        context_.step([&](Level& level) { return hide_things(level, row.things, !is_hidden); });
    ImGui::SameLine(right + 4 + switch_width);
    if (row_switch("L", is_locked, "Locked (L)"))
        context_.step([&](Level& level) { return lock_things(level, row.things, !is_locked); });
}

void Outline::click(std::size_t index) {
    const ImGuiIO& input = ImGui::GetIO();
    const std::vector<SceneItem>& things = rows_[index].things;
    if (input.KeyShift && context_.selected() != nullptr) {
        const std::size_t other = std::min(last_clicked_, rows_.size() - 1);
        for (std::size_t i = std::min(index, other); i <= std::max(index, other); ++i)
            context_.set_selected(rows_[i].things, true);
    } else {
        if (!input.KeyCtrl) context_.select(nullptr);
        context_.set_selected(things, !std::ranges::all_of(things, [&](const SceneItem& thing) {
                                  return context_.is_selected(thing);
                              }));
    }
    last_clicked_ = index;
    context_.say_selection();
}

void Outline::show_selection() {
    const Things chosen = context_.selection();
    const std::size_t count = chosen.size();
    const std::string group = whole_group_of(chosen[0], chosen, context_.things());
    if (count > 1)
        note(fmt::format("{} things are selected. The keys are those of {}.", count,
                         context_.selected()->name));
    if (group.empty() || !std::ranges::all_of(chosen, [&](const SceneItem& thing) {
            return is_in_group(thing, group);
        }))
        return;
    std::string name = renamed_ == group ? typed_name_ : editor::short_name(group);
    row_label("Group name");
    ImGui::PushID(group.c_str());  // So that what is typed goes to no other group.
    text_input("##group", name);
    ImGui::PopID();
    renamed_ = ImGui::IsItemActive() ? group : "";
    typed_name_ = name;
    if (ImGui::IsItemDeactivatedAfterEdit())
        context_.step([&](Level& level) { return rename_group(level, group, name); });
    ImGui::Separator();
}

}  // namespace karst::sandbox::edit
