#pragma once

#include <atomic>

#include <karst/world.hpp>

#include "engine/instance.hpp"

namespace karst::godot {

/// Keeps regions of Godot's navigation map around its agents, and bakes them again where the
/// ground changes.
class NavigationTiles {
public:
    NavigationTiles(const Instance& owner, JobSystem& jobs) : owner_(owner), jobs_(jobs) {}

    /// Call it after each update of the world.
    void update(const World& world, std::span<const gd::NavigationAgent3D> agents);
    /// Reads the game's own static bodies again, and so bakes every tile.
    void invalidate();

private:
    struct Bake {
        gd::NavigationMesh mesh;
        std::atomic<bool> is_done = false;
    };
    struct Tile {
        gd::Owned<gd::NavigationServer3D> region;
        double bottom = 0, top = 0;
        double distance = 0;  ///< From the nearest agent that wants it. Infinite if none does.
        bool is_stale = true;
        std::shared_ptr<Bake> bake;
    };

    void want(WorldPos from, WorldPos to);
    void resume(std::span<const gd::NavigationAgent3D> agents);
    void mark_stale(const Bounds& changed);
    void start_bake(const World& world, gd::Vector2i square, Tile& tile);
    gd::NavigationMesh settings() const;

    const Instance& owner_;
    JobSystem& jobs_;
    gd::NavigationMeshSourceGeometryData3D game_geometry_;
    std::map<gd::Vector2i, Tile> tiles_;
    std::int64_t map_iteration_ = 0;  ///< That `resume` last saw.
};

}  // namespace karst::godot
