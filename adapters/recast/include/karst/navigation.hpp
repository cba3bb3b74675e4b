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

/// The body that a navigation mesh is for, in metres.
struct Agent {
    double radius = 0.35;  ///< Up to 32 cells.
    double height = 1.8;   ///< 2 to 100 cells.
    double climb = 0.55;   ///< The highest step, up to its height.
    double slope = 55;     ///< The steepest ground, 0 to 85 degrees.
};

struct NavigationDef {
    Agent agent = {};
    double cell_size = 0.125;  ///< Metres, 0.02 to 2. About a third of the radius suits tunnels.
    double tile_size = 16;     ///< Metres, rounded to 16 to 256 cells.
    /// The game's own ground, or null. It is left out inside patches, and must not change.
    std::shared_ptr<const TriangleMesh> ground;
    int threads = 0;            ///< Workers to start, 0 to 256. With no workers, `update` builds.
    JobSystem* jobs = nullptr;  ///< The host's own workers, in place of `threads`.
    double budget = 0.002;      ///< Seconds after which an `update` begins no further tile.
};

struct Path {
    /// If not, it ends as near to the goal as the mesh allows.
    bool reaches_goal = false;
    /// On the floor, from the start. Empty if there is no floor there.
    std::vector<WorldPos> points;
};

struct NavigationStats {
    std::int64_t tiles = 0, polygons = 0;  ///< In the mesh now.
    std::int64_t waiting = 0;              ///< Tiles that are not current.
    std::int64_t built = 0;                ///< Since the start, rebuilt and empty ones too.
    std::int64_t failed = 0;               ///< Of those: too intricate, and so left empty.
};

/// A tiled navigation mesh that follows a world's edits. Give every call the same world, and make
/// them from the thread that calls it.
class Navigation {
public:
    static constexpr int max_tiles = 4096;
    /// Metres along any axis from the middle of the first area to all others.
    static constexpr double max_spread = 8000;
    static constexpr double usual_detour = 128;

    static Result<Navigation> create(const NavigationDef& def = {});
    Navigation(Navigation&& other) noexcept;
    Navigation& operator=(Navigation&& other) noexcept;
    ~Navigation();

    /// The box that keeps the mesh within `distance` of an agent.
    static constexpr Bounds around(WorldPos agent, double distance) {
        const Vec3 reach{distance, distance, distance};
        return {agent - reach, agent + reach};
    }

    /// Where the mesh is kept, in place of the last list. Tiles elsewhere stay until an edit
    /// touches them, or they are too many. too_large past the limits above, or past a height of
    /// 3,600 cells over one tile.
    Result<> keep(std::span<const Bounds> areas);
    /// Call it after each update of the world, whose events it reads. A tile for which the world
    /// refuses a snapshot is left empty, and the error passed on.
    Result<> update(const World& world);
    /// Returns once the areas have all that the updates so far have told of.
    Result<> finish(const World& world);

    /// On the mesh as it is. A point counts as the nearest floor from 3 m below it to 2 m above.
    Result<Path> find_path(WorldPos from, WorldPos to) const;
    /// The same, but it first builds the mesh around the two points and waits for that. While that
    /// may help it widens the area, up to `max_detour` metres beyond their box.
    Result<Path> search(const World& world, WorldPos from, WorldPos to,
                        double max_detour = usual_detour);

    /// Convex, for a debug view.
    std::vector<std::vector<WorldPos>> polygons() const;
    NavigationStats stats() const;

private:
    explicit Navigation(std::unique_ptr<recast::TileScheduler> tiles);

    std::unique_ptr<recast::TileScheduler> tiles_;
};

}  // namespace karst
