#pragma once

#include <map>

#include "support/worlds.hpp"

namespace karst::test {

using Plants = std::vector<Plant>;

inline constexpr Bounds near_origin{{-100, -100, -100}, {100, 100, 100}};

inline VolumeDef with_foliage(VolumeDef volume, std::vector<FoliageDef> types) {
    volume.foliage = std::move(types);
    return volume;
}

inline Plants plants_of(const World& world) { return must(world.plants(near_origin)); }

/// `random_layout`, with moss on every side of every volume and shrubs on its level grass.
inline Layout random_garden(Random& random) {
    Layout layout = random_layout(random);
    for (VolumeDef& volume : layout.volumes) {
        volume.foliage = {
            {.name = "moss", .max_slope = 180, .density = 0.5, .stance = Stance::along_normal},
            {.name = "shrub", .materials = {"grass"}, .max_scale = 2, .collides = true}};
    }
    return layout;
}

/// Does one thing that can change the plants of a `random_garden`.
inline void tend_at_random(World& world, Random& random) {
    const int what = random.below(12);
    if (what < 7) return static_cast<void>(must(world.edit(random_edit(random))));
    if (what == 7) return static_cast<void>(random.below(4) == 0 ? world.reset() : world.undo());
    const Plants plants = plants_of(world);
    if (plants.empty()) return;
    const Plant& plant = plants[random.below(static_cast<int>(plants.size()))];
    if (what < 10) return static_cast<void>(must(world.remove_plant(plant.id)));
    static_cast<void>(world.add_plant({"shrub", plant.position + random.offset(0.1), 30, 1.5}));
}

/// What a host shows that applies every batch.
struct ShownFoliage {
    void apply(const FoliageBatch& batch) {
        for (const PlotId& id : batch.removed) EXPECT_EQ(plots.erase(id), 1U);
        for (const Plot& plot : batch.plots) {
            EXPECT_FALSE(plot.plants.empty());
            plots[plot.id] = plot;
        }
    }

    void settle(World& world) {
        world.finish_meshing();
        EXPECT_FALSE(world.stats().meshing);
        apply(world.take_foliage());
    }

    Plants plants() const {
        Plants all;
        for (const auto& [id, plot] : plots)
            all.insert(all.end(), plot.plants.begin(), plot.plants.end());
        std::ranges::sort(all, {}, &Plant::id);
        return all;
    }

    std::map<PlotId, Plot> plots;
};

}  // namespace karst::test
