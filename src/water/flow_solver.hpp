#pragma once

#include <karst/jobs.hpp>

#include "core/deadline.hpp"
#include "water/flow_tile.hpp"
#include "water/water_store.hpp"

namespace karst::detail {

/// Moves the water of the restless tiles and of those beside them. All others sleep, and cost
/// nothing. A step can be left after any tile, and its result does not rest on where it was.
class FlowSolver {
public:
    /// Water reaches no tile for which `is_closed` says so.
    FlowSolver(WaterStore& store, JobSystem* workers, std::function<bool(TilePos)> is_closed)
        : store_(store), workers_(workers), is_closed_(std::move(is_closed)) {}

    /// Takes the springs and the drains, and the store's grid. What moves goes on doing so.
    void define(const WaterDef& def);
    /// Forgets what moves.
    void clear();

    /// The store has other water or ground there. A tile with a source always wakes.
    void disturb(TilePos tile, bool wakes);
    /// The same, without waking them, for those of the tiles that it is concerned with.
    void disturb(const Rect& tiles);

    /// Takes the steps that are due, until the deadline. The store then has all that has moved.
    void update(double seconds, const Deadline& deadline);
    bool is_resting() const { return tiles_.empty() && wanted_.empty(); }
    bool has(TilePos tile) const { return tiles_.contains(tile); }
    /// Those that have to be woken after a restart.
    std::vector<TilePos> awake() const;

private:
    using Tiles = std::map<TilePos, FlowTile>;

    void reload_disturbed();
    /// Gives false if the deadline passes first.
    bool begin_step(const Deadline& deadline);
    void review();
    /// Leaves a tile that has been closed at rest.
    void halt(TilePos at);
    void open(TilePos at, const WaterTile& water, bool wakes);
    void publish(TilePos at, FlowTile& tile, bool is_moving);
    void step_group();

    WaterStore& store_;
    JobSystem* workers_;
    std::weak_ptr<const void> last_jobs_;
    std::function<bool(TilePos)> is_closed_;
    std::map<TilePos, std::vector<TileSource>> sources_;
    Tiles tiles_;
    /// To be read from the store, and whether each then wakes.
    std::map<TilePos, bool> wanted_, disturbed_;
    std::set<TilePos> failed_;     ///< Those that could not be read in this update.
    std::optional<TilePos> next_;  ///< Within a step: the first that has not taken it.
    bool needs_review_ = false;
    double steps_due_ = 0;
    std::int64_t step_ = 0;
};

}  // namespace karst::detail
