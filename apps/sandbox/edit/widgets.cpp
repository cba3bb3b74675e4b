#include "sandbox/edit/widgets.hpp"

#include <algorithm>

#include <imgui.h>

namespace karst::sandbox::edit {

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
                         const std::vector<std::string>& names) {
    if (!ImGui::BeginCombo(id, shown.c_str())) return nullptr;
    const std::string* picked = nullptr;
    for (const std::string& name : names) {
        if (ImGui::Selectable(name.c_str(), name == shown)) picked = &name;
    }
    ImGui::EndCombo();
    return picked;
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

std::vector<std::string> names_of(std::span<const MaterialDef> materials) {
    std::vector<std::string> names;
    names.reserve(materials.size());
    for (const MaterialDef& material : materials) names.push_back(material.name);
    return names;
}

}  // namespace karst::sandbox::edit
