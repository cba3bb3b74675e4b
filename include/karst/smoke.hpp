#pragma once

#include <karst/export.h>
#include <array>
#include <cstdint>
#include <functional>
#include <karst/geometry.hpp>
#include <karst/ids.hpp>
#include <karst/result.hpp>
#include <karst/shapes.hpp>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace karst {

namespace detail {
struct WorldParts;
}

/// How much of a change has happened, as its time passes.
enum class Curve { linear, ease_in, ease_out };

/// Numbers are rounded to thousandths, so that every machine has the same.
struct SmokeDef {
    static constexpr double for_ever = std::numeric_limits<double>::infinity();

    double voxel_size = 0.5;     ///< Metres, 0.02 to 16.
    Vec3 extent = {48, 24, 48};  ///< Whole edges of its grid, which may have 4 million voxels.
    int max_voxels = 3000;       ///< How much smoke there is, up to 262,144.
    Vec3 radii = {1, 1, 1};  ///< How far it spreads along each axis, in proportion; 0.01 to 100.
    double noise = 0.2;      ///< 0 to 1: how lumpy it is.
    std::array<double, 3> colour = {0.8, 0.8, 0.82};  ///< In sRGB.
    double opacity = 2;  ///< Light falls to 1/e in 1/opacity metres of it; 0 to 1,000.

    // Seconds, up to a day.
    double expansion = 3, sustain = 20, dissipation = 5;  ///< `sustain` may be for_ever.
    double fade = 0.5;  ///< In which one voxel comes or goes; 10 at most.
    Curve expansion_curve = Curve::ease_out, dissipation_curve = Curve::linear;
    bool dissipates_by_noise = false;  ///< If not, what came last goes first.
    bool is_reusable = false;  ///< If so, once it has finished it is idle, and is not removed.

    friend bool operator==(const SmokeDef&, const SmokeDef&) = default;
};

struct CloudDef {
    /// If it is in a wall, smoke begins at the nearest air within a metre.
    WorldPos position = {};
    SmokeDef smoke = {};
    std::optional<std::uint32_t> seed;  ///< Of its noise. None: its id.
    bool is_idle = false;               ///< If so, it waits for Smoke::start.
};

enum class SmokePhase { idle, expanding, sustained, dissipating, finished };

/// A cloud has entered a phase.
struct SmokeEvent {
    CloudId cloud;
    SmokePhase phase = SmokePhase::idle;
};

/// A cloud at one time.
struct Cloud {
    CloudId id;
    WorldPos position = {};  ///< Where it spreads from.
    SmokeDef smoke = {};
    SmokePhase phase = SmokePhase::idle;
    double age = 0;              ///< Seconds since its start.
    std::int64_t voxels = 0;     ///< That hold any smoke.
    std::uint32_t checksum = 0;  ///< Of their places and densities: equal on every machine.
};

/// A hole in all smoke. It shrinks, slowly at first, until it has closed.
struct SmokeHole {
    Capsule shape = {};                ///< With both ends in one place, a sphere.
    std::optional<double> end_radius;  ///< At `to`, for a cone.
    double seconds = 2;                ///< Up to an hour.
};

struct SightOptions {
    std::optional<double> time;  ///< On Smoke::time, up to 2 s ago. None: now.
    bool counts_holes = true;
};

/// The smoke between two points. Where clouds overlap, each counts.
struct SmokeSight {
    double thickness = 0;     ///< Metres of smoke at full density that it comes to.
    double depth = 0;         ///< The same, times each cloud's opacity.
    bool is_blocked = false;  ///< Whether under a tenth of the light gets through.
};

/// A cloud for a renderer, with an empty voxel all around. The arrays run along X, then Y, then Z.
struct SmokeGrid {
    using Voxel = std::array<int, 3>;

    Bounds bounds = {};
    Voxel size = {};
    std::span<const std::uint8_t> density;  ///< 255 is full. Holes are not in it.
    std::span<const std::uint8_t> order;    ///< Of arrival, from 1 to 255; 0 where it never comes.
    /// The voxels from the first up to, but without, the second differ from the last call's. If the
    /// bounds have changed, that is all of them.
    Voxel changed_from = {}, changed_to = {};
};

/// Whether any of the game's own geometry lies on a segment, whose ends may be one point. It must
/// not call the world's smoke.
using SmokeObstacles = std::function<bool(WorldPos from, WorldPos to)>;

/// A world's clouds. It is cheap to copy, and valid as long as its world. Only the authority adds,
/// changes and pierces them. They are replicated, and not saved.
class KARST_API Smoke {
public:
    static constexpr std::size_t max_clouds = 1024, max_holes = 1024;

    Result<CloudId> add(const CloudDef& def);
    Result<> remove(CloudId id);
    /// Starts it afresh, as if that had been `age` seconds ago.
    Result<> start(CloudId id, double age = 0);
    /// It dissipates from now.
    Result<> stop(CloudId id);
    /// It is idle at once.
    Result<> reset(CloudId id);
    /// An explosion opens one by itself. Past `max_holes` the oldest closes.
    Result<> open_hole(const SmokeHole& hole);

    /// For this machine. Rock is an obstacle in any case.
    void set_obstacles(SmokeObstacles obstacles);
    /// Says that the game's geometry has changed there, such as a door.
    Result<> report_change(const Bounds& region);

    /// The world's clock, or that of its Server or Client.
    double time() const;
    /// From the first call on, only this moves it: for a game with a shared clock of its own.
    Result<> set_time(double seconds);

    std::vector<CloudId> clouds() const;
    /// Now, or at any time from 2 s ago on, as far as that is known.
    Result<Cloud> cloud(CloudId id, std::optional<double> time = {}) const;
    /// Those that are open, with the radii that they have now.
    std::vector<SmokeHole> holes() const;
    Result<SmokeSight> sight(WorldPos from, WorldPos to, const SightOptions& options = {}) const;
    /// Few boxes that hold just the voxels which are at least half dense. Holes do not count.
    Result<std::vector<Bounds>> boxes(CloudId id) const;
    /// Valid until the next call for that cloud, or until it goes.
    Result<SmokeGrid> take_grid(CloudId id);

private:
    friend class World;
    explicit Smoke(detail::WorldParts& world) : world_(&world) {}
    detail::WorldParts* world_;
};

}  // namespace karst
