#pragma once

#include "smoke/clouds.hpp"
#include "volume/navigation_changes.hpp"

namespace karst::detail {

/// The confirmed rock of all obstacles, and the game's own geometry.
class SmokeWalls final : public SmokeEnvironment {
public:
    explicit SmokeWalls(VolumeSet& volumes) : volumes_(volumes), log_(volumes) {}

    void set_obstacles(SmokeObstacles obstacles);
    void report(const Bounds& region) { reported_.push_back(region); }

    Walls walls_of(const Lattice& lattice, BlockPos block) override;
    WorldPos free_point(WorldPos point) override;
    std::vector<Bounds> take_changes() override;
    bool is_reliable() const override { return bool{volumes_.pager().status()}; }

private:
    void add_rock(const VolumeState& volume, const Lattice& lattice, const SmokeBox& cells,
                  Walls& walls);

    VolumeSet& volumes_;
    NavigationChanges log_;
    SmokeObstacles obstacles_;
    std::vector<Bounds> reported_;
    Grid grid_;
};

}  // namespace karst::detail
