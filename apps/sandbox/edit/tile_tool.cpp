#include "sandbox/edit/tile_tool.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "editor/tile_cutting.hpp"
#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {

const SceneItem* TileTool::terrain() const {
    const SceneItem* thing = context_.selected();
    if (thing != nullptr && thing->type == "terrain") return thing;
    const auto first = std::ranges::find(context_.things(), "terrain", &SceneItem::type);
    return first == context_.things().end() ? nullptr : &*first;
}

const Tiling* TileTool::tiling() const {
    const Terrain* base =
        terrain() != nullptr ? std::get_if<Terrain>(&terrain()->def.base) : nullptr;
    return base != nullptr && base->tiling ? &*base->tiling : nullptr;
}

void TileTool::hover(const Pointer* pointer) {
    hovered_.reset();
    tiles_.clear();
    const auto volume =
        tiling() != nullptr ? context_.world().volume(terrain()->volume) : std::nullopt;
    if (!volume) return;
    if (std::exchange(volume_, volume->id()) != volume->id()) {
        selected_ = {};
        const Transform frame = volume->transform();
        const auto ground = context_.world().ray(
            {frame.to_world({.y = tiling()->top}), frame.rotation * Vec3{.y = -1}},
            {.volumes = {volume_}});
        level_ = ground && *ground ? frame.to_local((*ground)->point).y : 0;
    }
    tiles_.assign(volume->tiles().begin(), volume->tiles().end());
    if (pointer == nullptr) return;
    // By the grid alone, since that is what the user sees.
    const auto at = meet(pointer->ray(), volume->transform().to_world({.y = level_}),
                         volume->transform().rotation * Vec3{.y = 1});
    if (!at) return;
    if (const auto tile = volume->tile_at(*at)) hovered_ = *tile;
}

void TileTool::cut(const SceneItem& thing) {
    context_.step([&](Level& level) { return editor::cut_into_tiles(level, thing); });
}

void TileTool::step(const std::string& label,
                    const std::function<Result<>(World&, VolumeId)>& work) {
    context_.level().begin_stroke(label);
    const Result<> done = work(context_.world(), volume_);
    const Result<> ended = context_.level().end_stroke();
    context_.conclude(done ? ended : done, label);
}

void TileTool::press(const Pointer& pointer) {
    if (terrain() == nullptr) return;
    if (tiling() == nullptr) {
        cut(*terrain());
        return;
    }
    hover(&pointer);
    if (!hovered_) return;
    const Tile tile = *hovered_;
    selected_ = tile.id;
    is_dragging_ = static_cast<bool>(tile.id);
    if (is_dragging_) return;
    if (editor::is_past_trim(*terrain(), tile)) {
        context_.step(
            [&](Level& level) { return editor::grow_past_trim(level, *terrain(), tile); });
        return;
    }
    step(fmt::format("Add tile {}, {}", tile.x, tile.z),
         [&](World& world, VolumeId volume) -> Result<> {
             const auto added = world.add_tile(volume, tile.x, tile.z);
             if (!added) return added.error();
             selected_ = *added;
             return {};
         });
}

void TileTool::release() {
    if (!std::exchange(is_dragging_, false) || !hovered_ || hovered_->id == selected_) return;
    const Tile to = *hovered_;
    step(fmt::format("Move tile to {}, {}", to.x, to.z), [&](World& world, VolumeId volume) {
        return world.move_tile(volume, selected_, to.x, to.z);
    });
}

bool TileTool::remove() {
    if (selected_)
        step("Remove tile", [&](World& world, VolumeId volume) {
            return world.remove_tile(volume, std::exchange(selected_, {}));
        });
    return true;
}

void TileTool::show(const ViewportOverlay& lens, DebugDraw& /*sketch*/) const {
    if (tiling() == nullptr) return;
    const Transform& frame = terrain()->transform;
    const double side = tiling()->size;
    const auto at = [&](const Tile& tile, double x, double z) {
        return frame.to_world({(tile.x + x) * side, level_, (tile.z + z) * side});
    };
    const auto square = [&](const Tile& tile, double half, ImU32 colour, float width) {
        lens.loop(std::array{at(tile, -half, -half), at(tile, half, -half), at(tile, half, half),
                             at(tile, -half, half)},
                  colour, width);
    };
    for (const Tile& tile : tiles_) {
        square(tile, 0.5, IM_COL32(255, 255, 255, 170), 1);
        if (tile.id == selected_) square(tile, 0.485, selection_colour, 3);
    }
    if (!hovered_ || (hovered_->id && hovered_->id == selected_)) return;
    const char* verb = is_dragging_ ? "Move to" : "Add";
    square(*hovered_, 0.485, is_dragging_ && hovered_->id ? removing_colour : adding_colour, 2.5F);
    lens.label(at(*hovered_, 0, 0),
               fmt::format("{} {}, {}", hovered_->id ? "Tile" : verb, hovered_->x, hovered_->z),
               IM_COL32_WHITE);
}

void TileTool::options() {
    if (terrain() == nullptr) {
        note("Add a terrain first.");
    } else if (tiling() == nullptr) {
        note(terrain()->name + " is in one piece.");
        if (wide_button("Cut it into tiles")) cut(*terrain());
    } else {
        note(fmt::format("{} has {} tiles of {} m.", terrain()->name, tiles_.size(),
                         tiling()->size));
        if (tiling()->trimmed) {
            note("The outer ones end where its ground did. A tile beyond them fills them.");
            if (wide_button("Fill the outer tiles"))
                context_.step(
                    [&](Level& level) { return editor::grow_past_trim(level, *terrain()); });
        }
        if (selected_ && wide_button("Remove the tile (Delete)")) remove();
    }
}

std::string TileTool::hint() const {
    return tiling() == nullptr ? "Click to cut the terrain into tiles."
                               : "Click an empty square to add a tile. Click a tile to select it, "
                                 "and drag to move it.";
}

}  // namespace karst::sandbox::edit
