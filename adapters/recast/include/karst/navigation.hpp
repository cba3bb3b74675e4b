#pragma once

#include <cstdint>
#include <karst/world.hpp>
#include <memory>
#include <span>
#include <vector>

namespace karst {

namespace recast {
class TileScheduler;
}

/// The body that a navmesh is built for.
struct Agent {
    double radius = 0.35;  ///< Metres, up to 32 cells.
    double height = 1.8;   ///< Metres, 2 to 100 cells.
    double climb = 0.55;   ///< The highest step in metres, up to `height`.
    double slope = 55;     ///< The steepest ground, 0 to 85 degrees.
    double wade = 1;  ///< Metres of water that it walks through, 0 or more. Infinity is allowed.
};

/// The settings of a Navigation, fixed when it is created.
struct NavigationDef {
    Agent agent = {};          ///< Make one Navigation for each size of body.
    double cell_size = 0.125;  ///< Metres, 0.02 to 2. About a third of the radius suits tunnels.
    double tile_size = 16;     ///< Metres, rounded to 16 to 256 cells.
    /// The game's own ground, or null. It is left out inside patches, and must not change.
    std::shared_ptr<const TriangleMesh> ground;
    int threads = 0;            ///< Workers to start, 0 to 256. With no workers, `update` builds.
    JobSystem* jobs = nullptr;  ///< The host's own workers, in place of `threads`.
    double budget = 0.002;      ///< Seconds after which an `update` begins no further tile.
};

/// The result of a path search.
struct Path {
    /// If false, the path ends as near to the goal as the navmesh allows.
    bool reaches_goal = false;
    /// Waypoints on the floor, from the start. Empty if the start has no floor.
    std::vector<WorldPos> points;
};

/// Counters for a debug display.
struct NavigationStats {
    std::int64_t tiles = 0, polygons = 0;  ///< In the navmesh now.
    std::int64_t waiting = 0;              ///< Tiles that still need building or rebuilding.
    std::int64_t built = 0;   ///< Tile builds so far, including rebuilds and empty tiles.
    std::int64_t failed = 0;  ///< Builds that were too complex, and left their tile empty.
};

/// A tiled navmesh that follows a world's edits. Pass the same world to every call, and call it
/// from the world's thread.
class Navigation {
public:
    static constexpr int max_tiles = 4096;  ///< The most tiles that the kept areas may cover.
    /// The most metres along any axis from the middle of the first kept area to all others.
    static constexpr double max_spread = 8000;
    /// The default `max_detour` of `search`, in metres.
    static constexpr double usual_detour = 128;

    /// Makes an empty navmesh; `keep` says where to build it.
    static Result<Navigation> create(const NavigationDef& def = {});
    Navigation(Navigation&& other) noexcept;
    Navigation& operator=(Navigation&& other) noexcept;
    ~Navigation();

    /// The box to pass to `keep` for a navmesh within `distance` metres of an agent.
    static constexpr Bounds around(WorldPos agent, double distance) {
        const Vec3 reach{distance, distance, distance};
        return {agent - reach, agent + reach};
    }

    /// Sets the areas in which the navmesh is kept up to date, replacing the last list. Tiles
    /// elsewhere stay until an edit touches them, or there are too many. too_large past `max_tiles`
    /// or `max_spread`, or past a height of 3,600 cells over one tile.
    Result<> keep(std::span<const Bounds> areas);
    /// Reads the world's events and rebuilds changed tiles; call it after each World::update. If
    /// the world refuses a tile's snapshot, or the tile is too_large for the navmesh, the tile is
    /// left empty and the error is returned.
    Result<> update(const World& world);
    /// Blocks until the kept areas reflect every `update` so far. It fails as `update` does.
    Result<> finish(const World& world);

    /// Searches the navmesh as it is, and builds nothing. Each point snaps to the nearest floor
    /// from 3 m below it to 2 m above.
    Result<Path> find_path(WorldPos from, WorldPos to) const;
    /// Like `find_path`, but first builds the navmesh around the two points, and blocks for that.
    /// While there is no path it widens the area, up to `max_detour` metres beyond their box.
    Result<Path> search(const World& world, WorldPos from, WorldPos to,
                        double max_detour = usual_detour);
    /// The same for another thread, with a navmesh of its own. That thread calls `def.jobs`.
    static Task<Path> search_task(const NavigationDef& def, const World& world, WorldPos from,
                                  WorldPos to, double max_detour = usual_detour);

    /// The outline of each convex polygon, for a debug view.
    std::vector<std::vector<WorldPos>> polygons() const;
    /// `waiting` is 0 once the navmesh is up to date.
    NavigationStats stats() const;

private:
    explicit Navigation(std::unique_ptr<recast::TileScheduler> tiles);

    std::unique_ptr<recast::TileScheduler> tiles_;
};

}  // namespace karst
