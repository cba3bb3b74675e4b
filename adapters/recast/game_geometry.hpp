#pragma once

#include <array>
#include <karst/world.hpp>
#include <memory>
#include <span>
#include <vector>

namespace karst::recast {

using Triangle = std::array<WorldPos, 3>;

/// What tiles are built from, for any thread.
struct WorldGround {
    /// The patches matter only if the game has ground of its own.
    WorldGround(const World& world, bool needs_patches);

    /// The boxes in which the world's patches take the place of the game's ground.
    std::vector<Box> patches_in(const Bounds& region) const;

    WorldView view;
    std::vector<std::pair<Bounds, Box>> patches;
};

/// The game's own ground. It is safe on any thread.
class GameGeometry {
public:
    explicit GameGeometry(std::shared_ptr<const TriangleMesh> mesh);

    /// At least those that reach into the region, less their parts within the patches.
    std::vector<Triangle> triangles(const Bounds& region, std::span<const Box> patches) const;

private:
    static constexpr std::size_t run_length = 128;

    Triangle triangle(std::size_t index) const;

    std::shared_ptr<const TriangleMesh> mesh_;
    std::vector<Bounds> runs_;  ///< Of triangles that follow each other, which tend to be near.
};

}  // namespace karst::recast
