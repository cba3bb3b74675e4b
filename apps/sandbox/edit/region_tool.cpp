#include "sandbox/edit/region_tool.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <karst/import.hpp>

#include "sandbox/edit/stamp_folder.hpp"
#include "sandbox/edit/widgets.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {
namespace {

constexpr double least_region_edge = 0.1;

constexpr std::array<double WorldPos::*, 3> region_axes = {&WorldPos::x, &WorldPos::y,
                                                           &WorldPos::z};

Vec3 outward_of(int side) {
    WorldPos way;
    way.*region_axes[side / 2] = side % 2 == 0 ? -1 : 1;
    return way - WorldPos{};
}

/// Keeps it on its own side of the opposite one.
void set_side(Bounds& box, int side, double to) {
    double& low = box.min.*region_axes[side / 2];
    double& high = box.max.*region_axes[side / 2];
    if (side % 2 == 0) low = std::min(to, high - least_region_edge);
    if (side % 2 == 1) high = std::max(to, low + least_region_edge);
}

/// Makes the box as high as the ground in it, with room above and more below.
void fit_height(World& world, Bounds& box, const Snap& snap) {
    constexpr int samples = 8;
    const Vec3 size = box.max - box.min;
    const double across = std::max(size.x, size.z);
    const Bounds sought{box.min - Vec3{.y = across}, box.max + Vec3{.y = across}};
    for (int i = 0; i < samples * samples; ++i) {
        const int row = i / samples;
        const WorldPos above{box.min.x + size.x * (i % samples + 0.5) / samples, sought.max.y,
                             box.min.z + size.z * (row + 0.5) / samples};
        const auto hit = world.ray({above, {0, -1, 0}, sought.max.y - sought.min.y});
        if (!hit || !*hit || (*hit)->distance == 0) continue;
        box.min.y = std::min(box.min.y, (*hit)->point.y);
        box.max.y = std::max(box.max.y, (*hit)->point.y);
    }
    box.min.y = snap.length(box.min.y - std::clamp(across / 3, 2.0, 12.0));
    box.max.y = snap.length(box.max.y + std::clamp(across / 8, 2.0, 6.0));
    set_side(box, 3, box.max.y);
}

/// Keeps the box off the outer sides and the bottom of the volumes at its corners. The air beyond
/// those would be pasted as a trench.
void keep_within(Bounds& box, const Volume& first, const Volume& second) {
    const double margin = 2 * std::max(first.def().voxel_size, second.def().voxel_size);
    const Bounds a = first.bounds(), b = second.bounds();
    for (double WorldPos::* axis : region_axes) {
        box.min.*axis = std::max(box.min.*axis, std::min(a.min.*axis, b.min.*axis) + margin);
        if (axis == &WorldPos::y) continue;
        box.max.*axis = std::min(box.max.*axis, std::max(a.max.*axis, b.max.*axis) - margin);
    }
}

std::string size_text(Vec3 size) {
    return fmt::format("{:.3g} × {:.3g} × {:.3g} m", size.x, size.y, size.z);
}

}  // namespace

void RegionTool::hover(const Pointer* pointer) {
    hovered_side_ = pointer != nullptr && mode_ == selecting ? handle_at(*pointer) : std::nullopt;
    if (mode_ != pasting) return;
    // Over the panels it stays where it was, to show what their settings do.
    if (pointer == nullptr) return;
    const std::optional<Hit> ground = pointer->hit(context_.world());
    is_placed_ = ground.has_value();
    if (!ground) return;
    pointed_at_ = ground->volume;
    const Snap& snap = context_.snap;
    paste_.centre = {snap.length(ground->point.x), ground->point.y - preview_.ground_level(),
                     snap.length(ground->point.z)};
    paste_.centre.y += lift_;
}

void RegionTool::press(const Pointer& pointer) {
    hover(&pointer);
    if (mode_ == pasting) return paste();
    dragged_side_ = hovered_side_;
    const auto ground = dragged_side_ ? std::nullopt : pointer.hit(context_.world());
    const auto volume = ground ? context_.world().volume(ground->volume) : std::nullopt;
    if (!volume) return;
    first_corner_ = ground->point;
    volume_ = volume->def().name;
    box_.reset();
}

void RegionTool::drag(const Pointer& pointer, double /*seconds*/) {
    if (dragged_side_) move_side(*dragged_side_, pointer);
    if (first_corner_) span_to(pointer);
}

void RegionTool::release() {
    if (box_ && (first_corner_ || dragged_side_))
        context_.say("Selected " + size_text(box_->max - box_->min));
    first_corner_.reset();
    dragged_side_.reset();
}

bool RegionTool::take_key(const SDL_Keysym& key) {
    if ((key.mod & KMOD_CTRL) != 0) {
        if (key.sym == SDLK_c) copy();
        if (key.sym == SDLK_v && mode_ == pasting) paste();
        if (key.sym == SDLK_v && paste_.copy.empty()) context_.say("Nothing has been copied");
        if (key.sym == SDLK_v && !paste_.copy.empty()) mode_ = pasting;
        return key.sym == SDLK_c || key.sym == SDLK_v;
    }
    if (mode_ != pasting) return key.sym == SDLK_ESCAPE && std::exchange(box_, {}).has_value();
    const auto flip = [&](bool& is_mirrored, char axis) {
        is_mirrored = !is_mirrored;
        context_.say(fmt::format("Mirror {}: {}", axis, is_mirrored ? "on" : "off"));
    };
    switch (key.sym) {
        case SDLK_r: turn_by((key.mod & KMOD_SHIFT) != 0 ? context_.snap.degrees : 90); break;
        case SDLK_x: flip(paste_.mirror_x, 'X'); break;
        case SDLK_z: flip(paste_.mirror_z, 'Z'); break;
        case SDLK_k: keep(); break;
        case SDLK_ESCAPE: mode_ = selecting; break;
        default: return false;
    }
    return true;
}

WorldPos RegionTool::handle_of(int side) const {
    WorldPos middle = box_->min + (box_->max - box_->min) / 2;
    middle.*region_axes[side / 2] = (side % 2 == 0 ? box_->min : box_->max).*region_axes[side / 2];
    return middle;
}

std::optional<int> RegionTool::handle_at(const Pointer& pointer) const {
    std::optional<int> nearest;
    double least = 10;
    for (int side = 0; box_ && side < DebugDraw::box_sides; ++side) {
        const double points = pointer.lens.distance(pointer.at, handle_of(side), handle_of(side));
        if (points >= least) continue;
        least = points;
        nearest = side;
    }
    return nearest;
}

void RegionTool::move_side(int side, const Pointer& pointer) {
    const Ray ray = pointer.ray();
    const Vec3 outward = outward_of(side);
    // The plane through the handle's line that faces the eye most.
    const Vec3 facing = ray.direction - outward * dot(ray.direction, outward);
    if (length(facing) < 0.05) return;
    if (const std::optional<WorldPos> to = meet(ray, handle_of(side), facing))
        set_side(*box_, side, context_.snap.length((*to).*region_axes[side / 2]));
}

void RegionTool::span_to(const Pointer& pointer) {
    const WorldPos from = *first_corner_;
    const std::optional<Hit> ground = pointer.hit(context_.world());
    const std::optional<WorldPos> to =
        ground ? ground->point : meet(pointer.ray(), from, {0, 1, 0});
    if (!to) return;
    const Snap& snap = context_.snap;
    Bounds box;
    for (double WorldPos::* axis : region_axes) {
        box.min.*axis = snap.length(std::min(from.*axis, (*to).*axis));
        box.max.*axis = snap.length(std::max(from.*axis, (*to).*axis));
    }
    World& world = context_.world();
    fit_height(world, box, snap);
    const std::optional<Volume> first = world.volume(volume_);
    const std::optional<Volume> second = ground ? world.volume(ground->volume) : first;
    // A model or a block is copied with the air around it.
    if (first && second && std::holds_alternative<Terrain>(first->def().base))
        keep_within(box, *first, *second);
    const Vec3 size = box.max - box.min;
    box_ =
        std::min({size.x, size.y, size.z}) >= least_region_edge ? std::optional(box) : std::nullopt;
}

void RegionTool::copy() {
    if (!box_) return context_.say("Drag a box over the ground first");
    context_.finish_work();
    const std::optional<Volume> only =
        takes_all_volumes_ ? std::nullopt : context_.world().volume(volume_);
    if (take(context_.world().copy_region(*box_, only ? only->id() : VolumeId{})))
        context_.say("Copied " + size_text(paste_.copy.size()));
}

bool RegionTool::load(const std::filesystem::path& file) {
    if (!take(read_stamp(file))) return false;
    context_.say("Stamp: " + printable_path(file.stem()));
    return true;
}

bool RegionTool::take(const Result<RegionCopy>& copy) {
    Result<RegionPreview> preview = copy ? RegionPreview::of(*copy) : copy.error();
    if (!preview) {
        context_.complain(preview.error());
        return false;
    }
    preview_ = *std::move(preview);
    paste_ = {.copy = *copy, .part = paste_.part, .snaps = paste_.snaps};
    turn_ = lift_ = 0;
    is_placed_ = false;
    mode_ = pasting;
    return true;
}

void RegionTool::turn_by(double degrees) {
    turn_ = std::remainder(turn_ + degrees, 360.0);
    paste_.rotation = Rotation::about({0, 1, 0}, turn_);
    context_.say(fmt::format("Turn: {:.0f}°", turn_ + 0.0));
}

void RegionTool::paste() {
    if (!is_placed_) return;
    context_.say("Paste");
    context_.level().begin_stroke(context_.message());
    context_.post(paste_, takes_all_volumes_ ? VolumeId{} : pointed_at_);
    context_.end_stroke();
}

void RegionTool::keep() {
    const Result<std::filesystem::path> file = keep_stamp(paste_.copy, stamp_name_);
    if (!file) return context_.complain(file.error());
    context_.say("Kept " + printable_path(file->filename()));
}

void RegionTool::show(const ViewportOverlay& lens, DebugDraw& sketch) const {
    if (mode_ == pasting && is_placed_) preview_.show(paste_, lens, sketch);
    if (mode_ == pasting || !box_) return;
    for (int side = 0; side < DebugDraw::box_sides; ++side) {
        sketch.fill_side(*box_, side, {1, 0.7F, 0.2F, 0.18F});
        const bool is_chosen = side == dragged_side_.value_or(hovered_side_.value_or(-1));
        lens.dot_at(handle_of(side), is_chosen ? 7 : 5,
                    is_chosen ? IM_COL32_WHITE : selection_colour);
    }
    lens.box({}, box_->min - WorldPos{}, box_->max - WorldPos{}, selection_colour);
}

void RegionTool::options() {
    constexpr std::array<const char*, 2> modes = {"Select", "Paste"};
    choice_grid(modes, mode_, 2);
    if (paste_.copy.empty()) mode_ = selecting;
    mode_ == selecting ? box_options() : paste_options();
    ImGui::Checkbox("All volumes in the box", &takes_all_volumes_);
    stamp_options();
}

void RegionTool::box_options() {
    if (!box_) return note("Drag a box over the ground, or choose a stamp.");
    note(size_text(box_->max - box_->min));
    for (const auto& [label, side] : {std::pair("Top", 3), {"Bottom", 2}}) {
        double y = handle_of(side).y;
        row_label(label);
        ImGui::PushID(side);
        if (ImGui::DragScalar("##y", ImGuiDataType_Double, &y, 0.1F, nullptr, nullptr, "%.2f m"))
            set_side(*box_, side, std::clamp(y, -max_coordinate, max_coordinate));
        ImGui::PopID();
    }
    if (wide_button("Copy (Ctrl+C)")) copy();
}

void RegionTool::paste_options() {
    constexpr std::array<const char*, 3> parts = {"All", "Rock", "Air"};
    int part = static_cast<int>(paste_.part);
    choice_grid(parts, part, 3);
    paste_.part = static_cast<PastePart>(part);
    if (slider("Turn", turn_, -180, 180, "%.0f°")) turn_by(0);
    const double reach = 2 * paste_.copy.size().y;
    if (const double before = lift_; slider("Lift", lift_, -reach, reach, "%.1f m"))
        paste_.centre.y += lift_ - before;
    ImGui::Checkbox("Mirror X", &paste_.mirror_x);
    ImGui::SameLine();
    ImGui::Checkbox("Mirror Z", &paste_.mirror_z);
    ImGui::Checkbox("Snap to the voxels", &paste_.snaps);
    row_label("Name");
    text_input("##stamp name", stamp_name_);
    if (wide_button("Keep as a stamp (K)")) keep();
}

void RegionTool::stamp_options() {
    row_label("Stamps");
    if (!ImGui::BeginCombo("##stamps", "Choose...")) return;
    const std::vector<std::filesystem::path> files = kept_stamps();
    for (int i = 0; i < std::ssize(files); ++i) {
        if (!text_row(i, printable_path(files[i].stem()), false)) continue;
        load(files[i]);
        ImGui::CloseCurrentPopup();
    }
    if (ImGui::Selectable("From a file...")) {
        context_.file_request = {.title = "Paste which stamp?",
                                 .lists = is_stamp_file,
                                 .actions = {{"Open", [this](const std::filesystem::path& file) {
                                                  return load(file);
                                              }}}};
    }
    ImGui::EndCombo();
}

std::string RegionTool::hint() const {
    return mode_ == pasting ? "Click to paste. R: turn. X, Z: mirror. K: keep. Escape: select."
                            : "Drag a box, and then its dots. Ctrl+C copies it.";
}

}  // namespace karst::sandbox::edit
