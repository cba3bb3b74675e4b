#pragma once

#include <karst/mover.hpp>
#include <karst/world.hpp>

#include "game/mesh_ground.hpp"

namespace karst::game {

/// All that a character can stand on: a world's rock, and the game's own ground if it has any.
class WalkableGround {
public:
    WalkableGround(const World& world, const MeshGround* ground = nullptr)
        : world_(world), ground_(ground) {}

    const World& world() const { return world_; }
    /// The same for any thread, for as long as the view lives. Nobody falls off it.
    WalkableGround on(const WorldView& view) const {
        WalkableGround land = *this;
        land.view_ = &view;
        return land;
    }
    const WorldQueries& rock() const {
        return view_ != nullptr ? static_cast<const WorldQueries&>(*view_) : world_;
    }
    const MeshGround* ground() const { return ground_; }

    /// A hit on the game's own ground has no volume.
    std::optional<Hit> cast(WorldPos origin, Vec3 direction, double distance) const;
    MoverObstacles obstacles() const;
    /// The game's own ground, less what patches stand in for; empty if there is none.
    SmokeObstacles smoke_obstacles() const;
    bool is_in_interior(WorldPos point) const;
    /// Whether one who falls there has fallen off the world.
    bool is_under_all(WorldPos point) const;

private:
    const World& world_;
    const MeshGround* ground_;
    const WorldView* view_ = nullptr;
};

}  // namespace karst::game
