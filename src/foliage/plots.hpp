#pragma once

#include <map>
#include <optional>
#include <set>

#include "foliage/plant_scatter.hpp"

namespace karst::detail {

/// A viewer's hold on a plot.
struct PlotReference {
    PlotPos position;
    bool visuals = false, collision = false;
};

/// The plots that viewers hold: their plants, the work that keeps those current, and what the host
/// has yet to hear.
class Plots {
public:
    explicit Plots(const VolumeSet& volumes) : volumes_(volumes) {}

    /// Plots are placed in order of `distance`, after all those whose ground has changed.
    void hold(const FoliageSampler& species, const PlotReference& hold, double distance);
    void release(const FoliageSampler& species, const PlotReference& hold);
    /// Releases all holds on the plots of a volume.
    void forget(VolumeId volume);

    /// Has the plants from these chunks placed again, and tells whether any plot has them.
    bool spoil(const FoliageSampler& species, const ChunkBox& box);

    bool has_work() const { return !queue_.empty(); }
    Result<> step();

    FoliageBatch take();

private:
    struct State {
        const FoliageSampler* species = nullptr;
        int visuals = 0, collision = 0;  ///< The holds for each.
        std::vector<Plant> plants;
        ChunkBox stale;  ///< What the next sowing must cover.
        std::optional<PlantScatter> sowing;
        std::optional<double> turn;  ///< Its place in the queue.
        bool is_placed = false, is_shown = false;
    };

    void count(const PlotId& id, State& plot, const PlotReference& hold, int change);
    void enqueue(const PlotId& id, State& plot, std::optional<double> turn);
    void erase(PlotId id);
    void harvest(const PlotId& id, State& plot);

    const VolumeSet& volumes_;
    std::map<PlotId, State> plots_;
    std::set<std::pair<double, PlotId>> queue_;
    // Sets and not a list of batches, so that a host that never takes them costs no memory.
    std::set<PlotId> changed_, removed_;
};

}  // namespace karst::detail
