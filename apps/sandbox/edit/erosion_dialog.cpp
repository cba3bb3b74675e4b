#include "sandbox/edit/erosion_dialog.hpp"

#include <imgui.h>
#include <algorithm>
#include <cmath>

#include "sandbox/edit/pickers.hpp"
#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

bool can_erode(const SceneItem& thing) { return thing.is_ground() && !thing.def.object; }

}  // namespace

std::string ErosionDialog::show(bool escapes) {
    if (!is_open_) open();
    ImGui::Text("Erode the terrain %s", terrain() != nullptr ? terrain_.c_str() : "");
    if (erosion_) {
        ImGui::ProgressBar(static_cast<float>(erosion_->progress()));
    } else if (terrain() == nullptr) {
        note("The level has no terrain.");
    } else {
        // In a low window the options scroll, and the buttons stay.
        const float room = ImGui::GetIO().DisplaySize.y - 4 * ImGui::GetFrameHeightWithSpacing();
        ImGui::BeginChild("##options", {0, std::max(std::min(options_height_, room), 1.0F)});
        show_options();
        options_height_ = ImGui::GetCursorPosY();
        ImGui::EndChild();
        ImGui::Spacing();
        if (toggle_button("Erode", true) || is_enter_pressed()) start();
        ImGui::SameLine();
    }
    if (ImGui::Button("Cancel") || escapes) {
        context_.say(erosion_ ? "Erosion cancelled" : "");
        close();
    } else if (erosion_ && work_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        finish();
    }
    if (!is_open_) return {};
    return erosion_ ? "Eroding " + terrain_ : "Erode how?";
}

void ErosionDialog::open() {
    is_open_ = true;
    const SceneItem* chosen = context_.selected();
    if (chosen == nullptr || !can_erode(*chosen)) chosen = terrain();
    const auto first = std::ranges::find_if(context_.things(), can_erode);
    if (chosen == nullptr && first != context_.things().end()) chosen = &*first;
    if (chosen != nullptr && chosen->name != terrain_) choose(*chosen);
    const WorldPos ahead = editor_state_.ahead();
    middle_ = {std::round(ahead.x), 0, std::round(ahead.z)};
}

void ErosionDialog::choose(const SceneItem& terrain) {
    terrain_ = terrain.name;
    const double voxel = terrain.def.voxel_size;
    const double width =
        std::max(terrain.box.max.x - terrain.box.min.x, terrain.box.max.z - terrain.box.min.z);
    has_region_ = std::get<Terrain>(terrain.def.base).endless;
    width_ = 512 * voxel;
    options_.spacing = std::clamp((has_region_ ? width_ : width) / 16, 12 * voxel, 48 * voxel);
    options_.depth = options_.spacing / 4;
    options_.material.clear();
}

const SceneItem* ErosionDialog::terrain() const {
    const auto found = std::ranges::find_if(context_.things(), [&](const SceneItem& thing) {
        return can_erode(thing) && thing.name == terrain_;
    });
    return found == context_.things().end() ? nullptr : &*found;
}

void ErosionDialog::show_options() {
    std::vector<std::string> names;
    for (const SceneItem& thing : context_.things()) {
        if (can_erode(thing)) names.push_back(thing.name);
    }
    if (names.size() > 1) row_label("Terrain");
    if (const std::string* picked =
            names.size() > 1 ? combo("##terrain", terrain_, names) : nullptr) {
        terrain_ = *picked;
        choose(*terrain());
    }
    const double voxel = terrain()->def.voxel_size;
    ImGui::Checkbox("Water cuts gullies", &has_water_);
    if (has_water_) {
        slider("Depth", options_.depth, voxel / 2, 200 * voxel, "%.1f m");
        slider("Spacing", options_.spacing, 6 * voxel, 800 * voxel, "%.0f m");
        slider("Sediment", options_.sediment, 0, 1, "%.2f");
        whole_number("Seed", options_.seed);
    }
    ImGui::Checkbox("Steep slopes slump", &slumps_);
    if (slumps_) slider("Angle", angle_, 5, 85, "%.0f degrees");

    names = names_of(terrain()->def.materials);
    names.insert(names.begin(), "(the ground's own)");
    row_label("Heaps are of");
    if (const std::string* picked = material_combo(
            context_, "##heaps", options_.material.empty() ? names[0] : options_.material, names))
        options_.material = picked == names.data() ? "" : *picked;
    show_region();
}

void ErosionDialog::show_region() {
    ImGui::Checkbox("Only a square of it", &has_region_);
    if (!has_region_) return;
    std::array middle{middle_.x, middle_.z};
    row_label("Middle X, Z");
    ImGui::InputScalarN("##middle", ImGuiDataType_Double, middle.data(), 2, nullptr, nullptr,
                        "%.0f", ImGuiInputTextFlags_AutoSelectAll);
    middle_ = {middle[0], 0, middle[1]};
    const double voxel = terrain()->def.voxel_size;
    slider("Width", width_, 16 * voxel, 4096 * voxel, "%.0f m");
}

void ErosionDialog::start() {
    if (!has_water_ && !slumps_)
        return context_.complain({.message = "Choose water, slumping or both."});
    ErosionOptions options = options_;
    if (!has_water_) options.depth = 0;
    if (slumps_) options.angle = angle_;
    const Vec3 half{width_ / 2, 0, width_ / 2};
    if (has_region_) options.region = Bounds{middle_ - half, middle_ + half};
    context_.finish_work();
    const Result<Erosion> begun = context_.world().begin_erosion(terrain()->volume, options);
    if (!begun) return context_.complain(begun.error());
    context_.say("");
    erosion_ = *begun;
    work_ = std::async(std::launch::async, &Erosion::run, *begun);
}

void ErosionDialog::finish() {
    const Erosion erosion = *std::exchange(erosion_, {});
    if (const Result<> done = work_.get(); !done) return context_.complain(done.error());
    context_.say("Erode " + terrain_);
    context_.level().begin_stroke(context_.message());
    context_.post([erosion](World& world) { return world.finish_erosion(erosion); });
    context_.end_stroke();
    close();
}

void ErosionDialog::stop() {
    if (erosion_) erosion_->cancel();
    erosion_.reset();
    work_ = {};
}

void ErosionDialog::close() {
    stop();
    is_open_ = context_.asks_to_erode = false;
}

}  // namespace karst::sandbox::edit
