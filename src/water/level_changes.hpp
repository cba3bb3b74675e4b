#pragma once

#include "water/water_store.hpp"

namespace karst::detail {

/// Reports the boxes in which water has risen or sunk enough to matter to paths, plants, smoke and
/// floating bodies: twice a second while it moves, and once more when it rests.
class LevelChanges {
public:
    LevelChanges(const WaterStore& store, std::function<void(const Bounds&)> report)
        : store_(store), report_(std::move(report)) {}

    void follow(const TileChanges& changes) { pending_.insert(changes.begin(), changes.end()); }
    void report_all() const;
    void update(double seconds);

private:
    /// Gives whether it has reported anything.
    bool compare(TilePos tile, const TileSummary& before, const TileSummary& now,
                 bool is_final) const;

    const WaterStore& store_;
    std::function<void(const Bounds&)> report_;
    TileChanges pending_;  ///< With what was last reported.
    double until_next_ = 0;
};

}  // namespace karst::detail
