#pragma once

#include "adapters/bullet/yard.hpp"

namespace karst::test {

/// An object with no anchor.
inline VolumeDef loose_block(const std::string& name, WorldPos centre, Vec3 size = {1, 1, 1}) {
    return {.name = name,
            .base = Block{},
            .position = centre,
            .size = size,
            .fill = "gold",
            .collapse = {.faces = {}},
            .object = Object{.cells = 16}};
}

/// Adds one, as a body.
inline VolumeId drop(World& world, const VolumeDef& def) {
    const VolumeId id = must(world.add_volume(def));
    must(world.push(id, {}));
    return id;
}

inline WorldPos place_of(const World& world, VolumeId id) {
    return world.volume(id).value().transform().position;
}

/// Whether the middle nine tenths of a block are clear of all other rock, at 125 points.
inline testing::AssertionResult is_in_the_open(const World& world, VolumeId id) {
    const std::optional<Volume> block = world.volume(id);
    if (!block) return testing::AssertionFailure() << "it has left the world";
    QueryFilter others;
    for (const Volume& volume : world.volumes()) {
        if (volume.id() != id) others.volumes.push_back(volume.id());
    }
    const Vec3 step = block->def().size * 0.9 / 4;
    for (int i = 0; i < 125; ++i) {
        const int x = i % 5 - 2, y = i / 5 % 5 - 2, z = i / 25 - 2;
        const WorldPos point = block->transform().to_world({x * step.x, y * step.y, z * step.z});
        const std::optional<Overlap> rock = must(world.overlap(Sphere{point, 0.001}, others));
        if (!rock || rock->depth < 0.04) continue;
        return testing::AssertionFailure()
               << block->def().name << " is " << rock->depth << " m deep in "
               << world.volume(rock->volume)->def().name << " at y = " << point.y;
    }
    return testing::AssertionSuccess();
}

}  // namespace karst::test
