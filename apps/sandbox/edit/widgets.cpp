#include "sandbox/edit/widgets.hpp"

#include <algorithm>

#include <imgui.h>
#include <imgui_internal.h>

namespace karst::sandbox::edit {
namespace {

bool is_key_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
#else
    return ImGui::IsKeyPressed(key, false);
#endif
}

/// With any picture as high as the box, and then the text.
void draw_captioned(ImDrawList& list, ImVec2 min, ImVec2 max, unsigned picture,
                    const std::string& text) {
    const float side = max.y - min.y;
    list.PushClipRect(min, max, true);
    // ImGui's handle is a pointer in some releases, and a number in others.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto handle = (ImTextureID) static_cast<std::uintptr_t>(picture);
    if (picture != 0) list.AddImage(handle, min, {min.x + side, max.y});
    list.AddText({min.x + (picture != 0 ? side : 0) + ImGui::GetStyle().FramePadding.x,
                  min.y + (side - ImGui::GetFontSize()) / 2},
                 ImGui::GetColorU32(ImGuiCol_Text), text.c_str());
    list.PopClipRect();
}

}  // namespace

void row_label(const char* label, bool is_dim, float spare) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(ImGui::GetStyleColorVec4(is_dim ? ImGuiCol_TextDisabled : ImGuiCol_Text),
                       "%s", label);
    ImGui::SameLine(std::max(ImGui::GetWindowWidth() * 0.39F, ImGui::CalcTextSize(label).x + 14));
    ImGui::SetNextItemWidth(-spare);
}

bool slider(const char* label, double& value, double least, double most, const char* format) {
    row_label(label);
    return ImGui::SliderScalar(
        (std::string("##") + label).c_str(), ImGuiDataType_Double, &value, &least, &most, format,
        ImGuiSliderFlags_AlwaysClamp | (least > 0 ? ImGuiSliderFlags_Logarithmic : 0));
}

void whole_number(const char* label, std::uint32_t& value) {
    row_label(label);
    ImGui::InputScalar((std::string("##") + label).c_str(), ImGuiDataType_U32, &value, nullptr,
                       nullptr, nullptr, ImGuiInputTextFlags_AutoSelectAll);
}

void choice_grid(std::span<const char* const> names, int& chosen, int columns) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float width =
        (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(columns) - gap;
    for (int i = 0; i < std::ssize(names); ++i) {
        if (i % columns != 0) ImGui::SameLine();
        if (toggle_button(names[i], i == chosen, width)) chosen = i;
    }
}

bool toggle_button(const char* label, bool is_on, float width) {
    const ImVec4 on{0.72F, 0.44F, 0.1F, 1};
    ImGui::PushStyleColor(ImGuiCol_Button, is_on ? on : ImGui::GetStyleColorVec4(ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          is_on ? on : ImGui::GetStyleColorVec4(ImGuiCol_ButtonHovered));
    const bool is_pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return is_pressed;
}

bool wide_button(const char* label) { return ImGui::Button(label, {-1, 0}); }

const std::string* combo(const char* id, const std::string& shown,
                         const std::vector<std::string>& names, const PictureOf& picture_of) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFrameHeight();
    const ImVec2 max{min.x + ImGui::CalcItemWidth() - height, min.y + height};
    const bool is_open = ImGui::BeginCombo(id, "", picture_of ? ImGuiComboFlags_HeightLarge : 0);
    draw_captioned(list, min, max, picture_of ? picture_of(shown) : 0, shown);
    if (!is_open) return nullptr;
    const std::string* picked = combo_rows(shown, names, picture_of);
    ImGui::EndCombo();
    return picked;
}

const std::string* combo_rows(const std::string& shown, const std::vector<std::string>& names,
                              const PictureOf& picture_of) {
    const std::string* picked = nullptr;
    for (const std::string& name : names) {
        const float height = picture_of ? 44 : ImGui::GetFontSize();
        const ImVec2 min = ImGui::GetCursorScreenPos();
        const float width = ImGui::CalcTextSize(name.c_str()).x + (picture_of ? height : 0) + 12;
        ImGui::PushID(static_cast<int>(&name - names.data()));
        if (ImGui::Selectable("##row", name == shown, ImGuiSelectableFlags_SpanAvailWidth,
                              {width, height}))
            picked = &name;
        ImGui::PopID();
        if (!ImGui::IsItemVisible()) continue;
        draw_captioned(*ImGui::GetWindowDrawList(), min, {min.x + width + 8, min.y + height},
                       picture_of ? picture_of(name) : 0, name);
    }
    return picked;
}

bool text_row(int id, const std::string& text, bool is_chosen, const std::string& aside) {
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const float text_width = ImGui::CalcTextSize(text.c_str()).x;
    const float aside_width = ImGui::CalcTextSize(aside.c_str()).x;
    const float width = text_width + aside_width + 16;
    const float right = min.x + std::max(width, ImGui::GetContentRegionAvail().x);
    ImGui::PushID(id);
    const bool is_clicked = ImGui::Selectable("##row", is_chosen,
                                              int{ImGuiSelectableFlags_DontClosePopups} |
                                                  int{ImGuiSelectableFlags_AllowDoubleClick} |
                                                  int{ImGuiSelectableFlags_SpanAvailWidth},
                                              {width, 0});
    ImGui::PopID();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddText(min, ImGui::GetColorU32(ImGuiCol_Text), text.c_str());
    list.AddText({right - aside_width, min.y}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                 aside.c_str());
    return is_clicked;
}

bool text_input(const char* id, std::string& text) {
    std::string buffer = text;
    buffer.resize(text.size() + 4096);
    if (!ImGui::InputText(id, buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll))
        return false;
    text = buffer.substr(0, buffer.find('\0'));
    return true;
}

void note(const std::string& text) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

void complaint(const std::string& text) {
    ImGui::PushStyleColor(ImGuiCol_Text, {1, 0.5F, 0.45F, 1});
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

bool is_enter_pressed() {
#if IMGUI_VERSION_NUM < 18700
    return is_key_pressed(ImGuiKey_Enter) || is_key_pressed(ImGuiKey_KeyPadEnter);
#else
    return is_key_pressed(ImGuiKey_Enter) || is_key_pressed(ImGuiKey_KeypadEnter);
#endif
}

bool is_escape_pressed() { return is_key_pressed(ImGuiKey_Escape); }

bool close_top_popup(int kept) {
    const int open = ImGui::GetCurrentContext()->OpenPopupStack.Size;
    if (open > kept) ImGui::ClosePopupToLevel(open - 1, true);
    return open > kept;
}

std::vector<std::string> names_of(std::span<const MaterialDef> materials) {
    std::vector<std::string> names;
    names.reserve(materials.size());
    for (const MaterialDef& material : materials) names.push_back(material.name);
    return names;
}

}  // namespace karst::sandbox::edit
