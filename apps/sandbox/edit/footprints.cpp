#include "sandbox/edit/footprints.hpp"

#include <cmath>

namespace karst::sandbox::edit {

void Footprints::follow(EditorContext& context) {
    const std::optional<std::vector<VolumeId>> shown = context.shown_volumes();
    const std::pair now(context.revision(), shown ? context.world().hash() : 0);
    if (std::exchange(made_for_, now) == now) return;
    triangles_.clear();
    for (const SceneItem& thing : context.things()) {
        if (thing.is_hidden && thing.turns() && !thing.is_ground() && !shown->empty())
            add(context.world(), thing, {.volumes = *shown});
    }
}

void Footprints::add(const World& world, const SceneItem& thing, const QueryFilter& shown) {
    constexpr int side = 14;
    const Vec3 margin{0.75, 0.75, 0.75};
    const WorldPos min = thing.box.min - margin, max = thing.box.max + margin;
    std::vector<std::optional<Hit>> hits;
    for (int row = 0; row <= side; ++row) {
        for (int column = 0; column <= side; ++column) {
            const WorldPos over{std::lerp(min.x, max.x, column / double{side}), max.y,
                                std::lerp(min.z, max.z, row / double{side})};
            const auto hit = world.ray({over, {0, -1, 0}, max.y - min.y}, shown);
            hits.push_back(hit && *hit && (*hit)->distance > 0 ? *hit : std::nullopt);
        }
    }
    // Under the ground's own mesh, which hides all of it but the hole.
    const Vec3 sunk{.y = 0.05 + (max.x - min.x) / 100};
    const auto add_triangle = [&](int a, int b, int c) {
        if (!hits[a] || !hits[b] || !hits[c]) return;
        const auto [red, green, blue] =
            world.volume(hits[a]->volume)->material(hits[a]->material).look.colour;
        triangles_.push_back({{hits[a]->point - sunk, hits[b]->point - sunk, hits[c]->point - sunk},
                              {red, green, blue, 1}});
    };
    for (int row = 0; row < side; ++row) {
        for (int first = row * (side + 1); first < row * (side + 1) + side; ++first) {
            add_triangle(first, first + side + 1, first + 1);
            add_triangle(first + 1, first + side + 1, first + side + 2);
        }
    }
}

void Footprints::show(DebugDraw& sketch) const {
    sketch.triangles.insert(sketch.triangles.end(), triangles_.begin(), triangles_.end());
}

}  // namespace karst::sandbox::edit
