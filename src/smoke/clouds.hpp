#pragma once

#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "core/deadline.hpp"
#include "smoke/views.hpp"

namespace karst::detail {

/// All that stops smoke on this machine.
class SmokeEnvironment {
public:
    virtual ~SmokeEnvironment() = default;

    virtual Result<Walls> walls_of(const Lattice& lattice, BlockPos block) = 0;
    /// The point, or the nearest that is free.
    virtual Result<WorldPos> free_point(WorldPos point) = 0;
    /// Where walls may have changed since the last call.
    virtual std::vector<Bounds> take_changes() = 0;
};

/// A world's clouds and holes, and their clock.
class Clouds {
public:
    /// Each takes over from those before it.
    enum class Clock { world, network, game };

    explicit Clouds(SmokeEnvironment& environment) : environment_(environment) {}

    Millis now() const { return to_millis(seconds_); }
    double seconds() const { return seconds_; }
    /// What is under way goes on as it was if another clock takes over.
    void set_time(double seconds, Clock clock);

    const std::map<CloudId, CloudState>& all() const { return clouds_; }
    const std::deque<TimedHole>& holes() const { return holes_; }
    /// With its first spread, if it has started.
    Result<CloudState*> find(CloudId id);
    std::vector<SmokeHole> holes_at(Millis time) const;
    Result<SmokeSight> sight(WorldPos from, WorldPos to, Millis time, bool counts_holes);
    SmokeGrid take_grid(const CloudState& cloud) { return grids_[cloud.id].refresh(cloud, now()); }

    Result<CloudId> add(const CloudDef& def);
    void reschedule(CloudState& cloud, const Schedule& schedule);
    void remove(CloudId id);
    /// Unless it is near no cloud.
    void open_hole(const SmokeHole& hole);

    /// Spreads the clouds that are new or whose walls have changed, at least one, until the
    /// deadline.
    std::vector<SmokeEvent> update(const Deadline& deadline);
    /// Those that have started and have no spread yet, whatever the time that takes.
    void spread_new() {
        for (const auto& [id, cloud] : clouds_) static_cast<void>(find(id));
    }
    /// Called with each new spread at once, while the ground is still as that found it.
    void watch(std::function<void(const CloudState&)> watcher) { watcher_ = std::move(watcher); }

    /// From here on a server decides, through the next three.
    void follow_server();
    CloudState& put(CloudState cloud);
    /// Among this machine's own walls, unless `has_walls`.
    const Spread& put_spread(CloudState& cloud, Spread::Cause cause, bool has_walls);
    void put_hole(const SmokeHole& hole, Millis opened);

private:
    void note_changes();
    /// From the first block that cannot be read on, all ways are closed and `status` says why.
    WallSource own_walls(CloudState& cloud, WallMap& used, Result<>& status);
    Result<> spread(CloudState& cloud);
    const Spread& append(CloudState& cloud, Spread::Cause cause, std::span<const SmokePos> order);
    void tell_phases(CloudState& cloud, std::vector<SmokeEvent>& events) const;

    SmokeEnvironment& environment_;
    double seconds_ = 0;
    Clock clock_ = Clock::world;
    bool is_authority_ = true;
    std::map<CloudId, CloudState> clouds_;
    std::map<CloudId, GridCopy> grids_;
    std::deque<TimedHole> holes_;
    CloudId last_, turn_;
    std::uint64_t last_hole_ = 0;
    std::vector<SmokeEvent> events_;
    Flooder flooder_;
    std::function<void(const CloudState&)> watcher_;
};

}  // namespace karst::detail
