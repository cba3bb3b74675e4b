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
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace karst {

namespace detail {
struct WorldParts;
}

/// An easing curve: how fast a cloud grows or clears over time.
enum class Curve {
    linear,    ///< At a constant rate.
    ease_in,   ///< Slowly at first.
    ease_out,  ///< Slowly at the end.
};

/// A point of a curve of the game's own. Straight lines join the points in order of time, from 0, 0
/// before the first to 1, 1 after the last. The curve may fall as well as rise.
struct CurvePoint {
    double time = 0.5;   ///< The part of the phase that has passed, 0 to 1.
    double share = 0.5;  ///< The part of the smoke that has come by then, or has cleared; 0 to 1.

    friend bool operator==(const CurvePoint&, const CurvePoint&) = default;
};

/// The size, look and timing of a cloud. Numbers are rounded to thousandths, so that every machine
/// has the same.
struct SmokeDef {
    /// As `sustain`, it keeps the cloud until Smoke::stop.
    static constexpr double for_ever = std::numeric_limits<double>::infinity();

    double voxel_size = 0.5;     ///< Metres, 0.02 to 16.
    Vec3 extent = {48, 24, 48};  ///< Full edges of its grid in metres; up to 4 million voxels.
    int max_voxels = 3000;       ///< How many voxels the smoke fills, up to 262,144.
    Vec3 radii = {1, 1, 1};      ///< Its relative spread along each axis, 0.01 to 100.
    double noise = 0.2;          ///< 0 to 1: how lumpy it is.
    std::array<double, 3> colour = {0.8, 0.8, 0.82};  ///< In sRGB.
    double opacity = 2;  ///< Light falls to 1/e in 1/opacity metres of it; 0 to 1,000.

    /// Seconds, up to a day, that the cloud grows, stays and clears. `sustain` may be for_ever.
    double expansion = 3, sustain = 20, dissipation = 5;
    double fade = 0.5;  ///< Seconds in which one voxel fades in or out; 10 at most.
    /// How the number of voxels changes during those two phases.
    Curve expansion_curve = Curve::ease_out, dissipation_curve = Curve::linear;
    /// True: it clears in patches. False: the smoke that came last goes first.
    bool dissipates_by_noise = false;
    bool is_reusable = false;  ///< If true, a finished cloud becomes idle, and is not removed.
    /// Up to 256 points each. With any, they take the place of that phase's easing curve.
    std::vector<CurvePoint> expansion_points, dissipation_points;

    friend bool operator==(const SmokeDef&, const SmokeDef&) = default;
};

/// One cloud for Smoke::add.
struct CloudDef {
    /// Where the smoke starts. If that is in a wall, it starts at the nearest air within a metre.
    WorldPos position = {};
    SmokeDef smoke = {};                ///< The defaults suit a smoke grenade.
    std::optional<std::uint32_t> seed;  ///< For its noise. Unset: the cloud's id.
    bool is_idle = false;               ///< If true, the cloud waits for Smoke::start.
};

/// The stages of a cloud's life, in order.
enum class SmokePhase {
    idle,         ///< It has no smoke, and waits for Smoke::start.
    expanding,    ///< It grows, for up to SmokeDef::expansion.
    sustained,    ///< It keeps its full size, for SmokeDef::sustain.
    dissipating,  ///< It clears, for SmokeDef::dissipation.
    finished,     ///< No smoke is left. It is removed, unless it is reusable.
};

/// A cloud has entered a phase.
struct SmokeEvent {
    CloudId cloud;  ///< A finished cloud may be gone by the time this is read.
    SmokePhase phase = SmokePhase::idle;  ///< The phase that has just begun.
};

/// The state of a cloud at one time, from Smoke::cloud.
struct Cloud {
    CloudId id;                           ///< The same on the server and its clients.
    WorldPos position = {};               ///< Where it spreads from.
    SmokeDef smoke = {};                  ///< Its settings, after rounding.
    SmokePhase phase = SmokePhase::idle;  ///< At the time asked for.
    double age = 0;                       ///< Seconds since its start.
    std::int64_t voxels = 0;              ///< How many voxels hold any smoke.
    std::uint32_t checksum = 0;  ///< Of those voxels' places and densities; equal on every machine.
};

/// A hole through all clouds, such as a bullet leaves. It shrinks, slowly at first, until it has
/// closed.
struct SmokeHole {
    Capsule shape = {};                ///< With both ends in one place, a sphere.
    std::optional<double> end_radius;  ///< For a cone: the radius at `shape.to`, in metres.
    double seconds = 2;                ///< The time until it has closed, up to an hour.
};

/// Settings for Smoke::sight.
struct SightOptions {
    std::optional<double> time;  ///< For lag compensation: a Smoke::time up to 2 s ago. Unset: now.
    bool counts_holes = true;    ///< If false, holes are treated as closed.
};

/// The smoke between two points. Where clouds overlap, each counts.
struct SmokeSight {
    double thickness = 0;     ///< The equivalent metres of smoke at full density.
    double depth = 0;         ///< The optical depth: thickness times each cloud's opacity.
    bool is_blocked = false;  ///< Whether under a tenth of the light gets through.
};

/// A cloud as a 3D texture, with a border of one empty voxel. The arrays run along X, then Y, then
/// Z.
struct SmokeGrid {
    /// X, Y and Z, counted in voxels of the grid.
    using Voxel = std::array<int, 3>;

    Bounds bounds = {};                     ///< The box that the grid fills in the world.
    Voxel size = {};                        ///< The number of voxels along each axis.
    std::span<const std::uint8_t> density;  ///< 255 is full. Holes are not subtracted.
    /// When smoke reaches each voxel, from 1 (first) to 255; 0 where it never does.
    std::span<const std::uint8_t> order;
    /// The box of voxels that differ from the last call's, excluding `changed_to` itself. If
    /// `bounds` has changed, it is the whole grid.
    Voxel changed_from = {}, changed_to = {};
};

/// Returns whether any of the game's own geometry lies on a segment, whose ends may be equal. It
/// must not call Smoke.
using SmokeObstacles = std::function<bool(WorldPos from, WorldPos to)>;

/// A handle to a world's smoke clouds. It is cheap to copy. A client cannot add or change clouds,
/// or open holes. Clouds are replicated, but not saved. Once the world is destroyed, the calls fail
/// with not_found.
class KARST_API Smoke {
public:
    /// The most that exist at one time.
    static constexpr std::size_t max_clouds = 1024, max_holes = 1024;

    /// Adds a cloud, which starts at once unless it is idle. too_large past `max_clouds`.
    Result<CloudId> add(const CloudDef& def);
    /// Removes a cloud at once, with no dissipation.
    Result<> remove(CloudId id);
    /// Restarts a cloud, as if it had started `age` seconds ago.
    Result<> start(CloudId id, double age = 0);
    /// Makes a cloud begin to dissipate now.
    Result<> stop(CloudId id);
    /// Clears a cloud's smoke at once, and leaves it idle.
    Result<> reset(CloudId id);
    /// Opens a hole; explosions do that by themselves. Past `max_holes` the oldest hole closes.
    Result<> open_hole(const SmokeHole& hole);

    /// Makes the game's own geometry stop smoke, as rock always does. Call it on every machine.
    void set_obstacles(SmokeObstacles obstacles);
    /// Tells clouds that the game's geometry has changed in `region`, such as when a door opens.
    Result<> report_change(const Bounds& region);

    /// The smoke's clock in seconds: the world's, or that of its Server or Client.
    double time() const;
    /// For a game with a shared clock of its own. After the first call, nothing else advances the
    /// smoke's clock.
    Result<> set_time(double seconds);

    /// The ids of all clouds, including idle ones.
    std::vector<CloudId> clouds() const;
    /// A cloud's state now, or at any time from 2 s ago on, as far as that is known.
    Result<Cloud> cloud(CloudId id, std::optional<double> time = {}) const;
    /// The holes that are open, with their present radii.
    std::vector<SmokeHole> holes() const;
    /// A line-of-sight test through all clouds. It ignores rock.
    Result<SmokeSight> sight(WorldPos from, WorldPos to, const SightOptions& options = {}) const;
    /// A few boxes that cover exactly the voxels which are at least half dense. It ignores holes.
    Result<std::vector<Bounds>> boxes(CloudId id) const;
    /// A cloud's voxels for rendering; valid until the next call for that cloud, or until the cloud
    /// is removed.
    Result<SmokeGrid> take_grid(CloudId id);

private:
    friend class World;
    explicit Smoke(std::weak_ptr<detail::WorldParts> world) : world_(std::move(world)) {}
    std::weak_ptr<detail::WorldParts> world_;
};

}  // namespace karst
