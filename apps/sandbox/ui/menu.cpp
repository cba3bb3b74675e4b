#include "sandbox/ui/menu.hpp"

#include <imgui.h>
#include <algorithm>

namespace karst::sandbox {
namespace {

using Kind = Menu::Wish::Kind;

constexpr float side_width = 150;
const ImVec2 side_button = {side_width, 28};

/// The same scene, with other options.
Options& reopen(const SessionSettings& launch, Menu::Wish& wish) {
    wish = {Kind::open, launch.options, launch.choice};
    return wish.options;
}

void offer_picture(const SessionSettings& launch, WorldPresenter& stage, Menu::Wish& wish) {
    ImGui::TextDisabled("Quality. A change opens the scene again.");
    for (const QualityPreset& preset : quality_presets) {
        const std::string name(preset.name);
        if (ImGui::RadioButton(name.c_str(), launch.options.quality == name))
            reopen(launch, wish).quality = name;
        ImGui::SameLine();
    }
    if (ImGui::RadioButton("automatic", launch.options.quality.empty()))
        reopen(launch, wish).quality.clear();
    ImGui::Separator();
    RenderSettings& settings = stage.settings();
    ImGui::Checkbox("Head lamp", &settings.lamp);
    ImGui::Checkbox("Occlusion culling", &settings.occlusion_culling);
    constexpr std::array<double, 2> range = {0, 2};
    ImGui::SetNextItemWidth(200);
    ImGui::SliderScalar("Cross-fade between levels", ImGuiDataType_Double,
                        &settings.cross_fade_seconds, &range.front(), &range.back(), "%.2f s",
                        ImGuiSliderFlags_AlwaysClamp);
}

void offer_keys(Controls& controls, Menu::Wish& wish) {
    ImGui::TextDisabled("Choose one, then press what is to take its place.");
    for (const ActionInfo& info : actions) {
        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted(info.label.data(), info.label.data() + info.label.size());
        for (const Device device : {Device::keyboard, Device::gamepad}) {
            const Controls::Slot slot = {info.action, device};
            const std::string label = controls.awaited() == slot
                                          ? "press it..."
                                          : controls.bindings().label(info.action, device);
            ImGui::SameLine(device == Device::keyboard ? 190 : 0);
            ImGui::PushID(static_cast<int>(info.action) * 2 + static_cast<int>(device));
            if (ImGui::Button((label + " ###input").c_str(), {130, 0})) controls.await(slot);
            ImGui::PopID();
        }
    }
    if (ImGui::Button("Back to the defaults")) wish.kind = Kind::default_keys;
}

void offer_views(DebugViews& views) {
    for (const std::string_view name : DebugViews::names()) {
        bool is_on = views.is_on(name);
        const bool is_master = name == DebugViews::master;
        if (ImGui::Checkbox(
                is_master ? "Show the overlay, and the views below" : std::string(name).c_str(),
                &is_on)) {
            static_cast<void>(views.set(name, is_on));
            if (is_on) static_cast<void>(views.set(DebugViews::master, true));
        }
        if (is_master) ImGui::Separator();
    }
}

void offer_reset(Menu::Wish& wish) {
    if (ImGui::Button("Reset the world", side_button)) ImGui::OpenPopup("reset");
    if (!ImGui::BeginPopup("reset")) return;
    ImGui::TextUnformatted("All that was dug and built here goes for good.");
    if (ImGui::Button("Reset it")) wish.kind = Kind::reset;
    ImGui::SameLine();
    if (ImGui::Button("Keep it") || wish.kind == Kind::reset) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace

void Menu::open() {
    scenes_.clear();
    for (const SceneChoice& choice : find_scenes()) scenes_.emplace_back(choice, choice.about());
}

Menu::Wish Menu::draw(const SessionSettings& launch, PlayMode& play, Controls& controls) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, screen, IM_COL32(0, 0, 0, 90));
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(screen.x, 760.0F), std::min(screen.y, 470.0F)});
    ImGui::Begin("menu", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    Wish wish;
    ImGui::BeginGroup();
    if (ImGui::Button("Resume", side_button)) wish.kind = Kind::resume;
    constexpr std::array pages = {"Scenes", "Host or join", "Picture", "Keys", "Debug"};
    ImGui::PushStyleVar(ImGuiStyleVar_SelectableTextAlign, {0.5F, 0.5F});
    for (int page = 0; page < std::ssize(pages); ++page) {
        if (ImGui::Selectable(pages[static_cast<std::size_t>(page)], page_ == page, 0, side_button))
            page_ = page;
    }
    ImGui::PopStyleVar();
    ImGui::Spacing();
    if (play.session().authority() != nullptr) {
        if (ImGui::Button("Edit this scene", side_button)) wish.kind = Kind::edit;
        offer_reset(wish);
    }
    if (ImGui::Button("Quit", side_button)) wish.kind = Kind::quit;
    ImGui::EndGroup();

    ImGui::SameLine(0, 16);
    ImGui::BeginChild(pages[static_cast<std::size_t>(page_)], {}, false,
                      ImGuiWindowFlags_NavFlattened);
    switch (page_) {
        case 0: list_scenes(launch, wish); break;
        case 1: offer_network(launch, wish); break;
        case 2: offer_picture(launch, play.viewpoint().stage, wish); break;
        case 3: offer_keys(controls, wish); break;
        default: offer_views(play.viewpoint().views);
    }
    ImGui::EndChild();
    ImGui::End();
    return wish;
}

void Menu::list_scenes(const SessionSettings& launch, Wish& wish) const {
    for (const auto& [choice, about] : scenes_) {
        const bool is_open = launch.options.join.empty() && choice.name == launch.choice.name &&
                             choice.file == launch.choice.file;
        ImGui::PushID(&choice);
        const float column = std::max(96.0F, ImGui::CalcTextSize(choice.name.c_str()).x + 12);
        const float width = ImGui::GetContentRegionAvail().x - column;
        const float height = ImGui::CalcTextSize(about.c_str(), nullptr, false, width).y + 6;
        if (ImGui::Selectable(choice.name.c_str(), is_open, 0, {0, height})) {
            Options& options = reopen(launch, wish);
            options.join.clear();
            if (!is_open) options.save = {};  // That of the command line is for its scene.
            wish.choice = choice;
        }
        ImGui::PopID();
        ImGui::SameLine(column);
        ImGui::PushTextWrapPos();
        ImGui::TextDisabled("%s", about.c_str());
        ImGui::PopTextWrapPos();
    }
}

void Menu::offer_network(const SessionSettings& launch, Wish& wish) {
    const auto connect = [&](const char* listen, const char* join) -> Options& {
        Options& options = reopen(launch, wish);
        options.listen = listen;
        options.join = join;
        if (password_.front() != 0) options.serving.password = password_.data();
        return options;
    };
    ImGui::PushItemWidth(240);
    ImGui::InputText("Password, if any", password_.data(), password_.size(),
                     ImGuiInputTextFlags_Password);
    ImGui::Separator();
    ImGui::InputText("Your address", listen_.data(), listen_.size());
    ImGui::TextDisabled("With 0.0.0.0 as the host, other machines can join too.");
    ImGui::Checkbox("Let them in with no password", &is_open_);
    if (ImGui::Button("Host this scene", side_button))
        connect(listen_.data(), "").serving.is_open = is_open_;
    ImGui::Separator();
    ImGui::InputText("The server's address", join_.data(), join_.size());
    ImGui::SliderInt("Simulated lag, each way", &lag_milliseconds_, 0, 1000, "%d ms",
                     ImGuiSliderFlags_AlwaysClamp);
    ImGui::SliderInt("Simulated loss", &loss_percent_, 0, 50, "%d %%",
                     ImGuiSliderFlags_AlwaysClamp);
    if (ImGui::Button("Join", side_button)) {
        Options& options = connect("", join_.data());
        options.lag_milliseconds = lag_milliseconds_;
        options.loss_percent = loss_percent_;
    }
    ImGui::PopItemWidth();
    const Options& now = launch.options;
    if (now.listen.empty() && now.join.empty()) return;
    ImGui::Separator();
    ImGui::Text(now.join.empty() ? "You are hosting at %s." : "You have joined %s.",
                (now.listen + now.join).c_str());
    if (ImGui::Button("Play alone", side_button)) connect("", "");
}

}  // namespace karst::sandbox
