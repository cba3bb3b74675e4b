#pragma once

#include "smoke/clouds.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// The confirmed rock of all obstacles, water, and the game's own geometry.
class SmokeWalls final : public SmokeEnvironment {
public:
    explicit SmokeWalls(const VolumeSet& volumes) : volumes_(volumes) {}

    void set_obstacles(SmokeObstacles obstacles);
    void report(const Bounds& region) { reported_.push_back(region); }

    Result<Walls> walls_of(const Lattice& lattice, BlockPos block) override;
    Result<WorldPos> free_point(WorldPos point) override;
    std::vector<Bounds> take_changes() override { return std::exchange(reported_, {}); }

private:
    void add_water(const Lattice& lattice, const SmokeBox& cells, Walls& walls) const;
    Result<> add_rock(const VolumeView& volume, const Lattice& lattice, const SmokeBox& cells,
                      Walls& walls);

    const VolumeSet& volumes_;
    SmokeObstacles obstacles_;
    std::vector<Bounds> reported_;
    Grid grid_;
};

}  // namespace karst::detail
