#pragma once

#include "support/foliage.hpp"
#include "support/held_jobs.hpp"
#include "support/test_storage.hpp"
#include "support/worlds.hpp"

namespace karst::test {

inline VolumeDef small_block(std::string name, WorldPos position) {
    return {.name = std::move(name), .base = Block{}, .position = position, .size = {4, 4, 4}};
}

/// An object at the origin whose parts last.
inline VolumeDef breakable_pillar() {
    return {.name = "pillar",
            .base = Block{},
            .position = {0, 3, 0},
            .size = {1, 6, 1},
            .object = Object{.cells = 24}};
}

inline EditResult cut_pillar(World& world, double height = 3) {
    return must(world.edit(Dig{{Box{{0, height, 0}, {3, 0.5, 3}}}}));
}

/// Updates ten times a second, and lets the jobs run in between.
inline void pass(World& world, double seconds, HeldJobs* jobs = nullptr) {
    for (int i = 0; i < seconds * 10; ++i) {
        world.update(0.1);
        if (jobs != nullptr) jobs->run_all();
    }
}

/// One of each thing that a save holds, with the game's key "bag".
struct WorldSummary {
    explicit WorldSummary(const World& world)
        : hash(world.hash()), plants(plants_of(world).size()), bag(must(world.data("bag"))) {
        for (const Fragment& fragment : world.fragments())
            fragments.push_back(total_voxels(fragment.amounts));
    }
    friend bool operator==(const WorldSummary&, const WorldSummary&) = default;

    std::uint64_t hash;
    std::size_t plants;
    std::optional<Bytes> bag;
    std::vector<std::int64_t> fragments;
};

}  // namespace karst::test
