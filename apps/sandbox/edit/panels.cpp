#include "sandbox/edit/panels.hpp"

#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

constexpr float bottom_height = 26, left_width = 230, right_width = 330;
const ImVec4 complaint_colour{1, 0.5F, 0.45F, 1};

void begin_panel(const char* name, ImVec2 corner, ImVec2 size, ImGuiWindowFlags flags = 0) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                     ImGuiWindowFlags_NoNav);
}

}  // namespace

void Panels::show() {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float top_height = MenuBar::height();
    const float height = screen.y - top_height - bottom_height;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {8, 8});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {8, 5});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {5, 3});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {4, 4});
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, IM_COL32(90, 150, 230, 110));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(27, 29, 33, 255));

    begin_panel("Bar", {0, 0}, {screen.x, top_height}, ImGuiWindowFlags_NoScrollbar);
    menu_bar_.show();
    ImGui::End();

    begin_panel("Tool and outline", {0, top_height}, {left_width, height});
    editor_state_.toolbox.tool().options();
    ImGui::Separator();
    outline_.show();
    ImGui::End();

    begin_panel("Inspector", {screen.x - right_width, top_height}, {right_width, height});
    show_inspector();
    ImGui::End();

    begin_panel("Status", {0, screen.y - bottom_height}, {screen.x, bottom_height},
                ImGuiWindowFlags_NoScrollbar);
    show_status();
    ImGui::End();
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar(6);
}

void Panels::show_inspector() {
    if (context_.selected() == nullptr) {
        editor_state_.sky.show(context_);
        form_.show({}, scene_sections(context_.document(), context_.text().scene()), {});
        ImGui::Spacing();
        note(
            "Right drag: look\nW A S D Q E: fly\nMiddle or Alt drag: orbit\n  with Shift: "
            "pan\nWheel: zoom\nF: frame the selection");
        return;
    }
    outline_.show_selection();
    const SceneItem thing = *context_.selected();
    const Scene& scene = context_.text().scene();
    if (thing.kind == SceneItem::Kind::cloud)
        editor_state_.clouds.options(scene.clouds[thing.place[0].index].smoke);
    form_.show(
        thing.place, sections_of(thing, context_.document(), scene),
        thing.def.materials.empty() ? material_names(context_) : names_of(thing.def.materials));
    ImGui::Spacing();
    if (thing.is_volume()) show_commands(thing);
}

void Panels::show_commands(const SceneItem& thing) {
    if ((thing.type == "mesh" || thing.type == "block") && wide_button("Make destructible"))
        make_destructible(context_);
    if (thing.type == "mesh" && wide_button("Copy the model's top as ground") &&
        copy_as_ground(context_))
        editor_state_.frame_selection();
    const std::string file =
        text_at(context_.document(), thing.place, thing.is_of_mesh ? "mesh" : "heightmap");
    if (!file.empty() && wide_button("Read its file again"))
        context_.change(
            "Import " + thing.name + " again", [](Document&) { return Result<>(); }, thing.name);
    if (wide_button(thing.def.object ? "Reset: make it whole" : "Clear the sculpting"))
        context_.conclude(context_.level().clear_sculpting(thing.name),
                          "Cleared the sculpting of " + thing.name);
}

void Panels::show_status() {
    const std::string hint = editor_state_.toolbox.tool().hint();
    const char* message = context_.message().c_str();
    ImGui::TextDisabled("%s", hint.c_str());
    if (!context_.is_complaint()) {
        ImGui::SameLine(std::max(ImGui::GetItemRectMax().x + 20,
                                 ImGui::GetWindowWidth() - ImGui::CalcTextSize(message).x - 10));
        ImGui::TextUnformatted(message);
        return;
    }
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float width = std::max(200.0F, screen.x - left_width - right_width - 20);
    const float height = ImGui::CalcTextSize(message, nullptr, false, width - 16).y + 10;
    begin_panel("Complaint", {left_width + 10, screen.y - bottom_height - height - 10},
                {width, height}, ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar);
    ImGui::PushTextWrapPos();
    ImGui::TextColored(complaint_colour, "%s", message);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

PictureArea picture_area() {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    return {{left_width, MenuBar::height()}, {screen.x - right_width, screen.y - bottom_height}};
}

bool is_in_picture(ImVec2 point) {
    const auto [min, max] = picture_area();
    return point.x >= min.x && point.x < max.x && point.y >= min.y && point.y < max.y &&
           !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

}  // namespace karst::sandbox::edit
