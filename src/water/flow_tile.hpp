#pragma once

#include <karst/water.hpp>

#include "water/pipe_kernels.hpp"
#include "water/water_tile.hpp"

namespace karst::detail {

/// A spring or a drain, in its tile.
struct TileSource {
    int column = 0;
    Height y = 0;
    std::int64_t rate = 0;  ///< 65,536ths of a unit in a step. A drain's is negative.
};

/// The state of a tile while its water moves. It has the pipes to the next columns along +X and +Z.
class FlowTile {
public:
    FlowTile(const FlowRules& rules, const WaterTile& water, std::span<const TileSource> sources);
    FlowTile(const FlowTile&) = delete;
    FlowTile& operator=(const FlowTile&) = delete;
    ~FlowTile();

    /// Takes other water, or other ground. What flows keeps its speed.
    void load(const WaterTile& water);
    void join(int way, FlowTile& neighbour);
    const FlowTile* neighbour(int way) const { return neighbours_[way]; }

    // The parts of a step, in this order. The first and the last may run on many tiles at once, but
    // not before those at -X and at -Z have had the second.
    void drive();
    void exchange(std::int64_t step, WaterTotals& totals);
    void settle();

    /// What has left for the sea or the void since the last call.
    std::int64_t take_lost() { return std::exchange(lost_, 0); }
    bool is_restless() const { return calm_steps_ < steps_to_sleep; }
    void wake() { calm_steps_ = 0; }
    bool is_changed() const { return is_changed_; }
    /// The water as it is now.
    SharedTile publish(bool is_moving);

private:
    static constexpr int steps_to_sleep = 90;

    /// A pipe into another tile or another layer.
    struct Link {
        int from, axis;
        FlowTile* tile;
        int to;
    };

    void note(Activity activity);
    void add(int cell, Height amount);
    void run_source(const TileSource& source, std::int64_t step, WaterTotals& totals);
    void drive_links();
    void settle_layer(int layer);
    void check_drift();

    // In flow_tile_pipes.cpp.
    void lay_pipes();
    void lay_pipe(const Link& link, Stretch opening);
    /// Of a column that is counted from this tile's first, in it or in a neighbour. May be null.
    const Spans* spans_at(int x, int z) const;
    Height throat_of(int x, int z, TilePos way, Height sill) const;

    FlowRules rules_;
    std::span<const TileSource> sources_;
    SharedSpans spans_;
    std::array<FlowTile*, 4> neighbours_{};
    bool has_pipes_ = false;

    // For each cell. The last three have a row more, which the closed pipes of the last row read.
    std::vector<Height> amount_, earlier_amount_, calm_amount_;
    std::vector<std::int32_t> is_free_;
    std::array<std::vector<Height>, 2> crossed_;
    std::array<std::vector<std::int8_t>, 2> flow_;
    std::vector<Height> level_, head_;
    std::vector<float> opening_;

    std::array<Pipes, 2> pipes_;                ///< To the next cell of the same layer.
    std::array<std::vector<Height>, 2> moved_;  ///< By those, after a row of zeros.
    std::vector<Link> links_;
    Pipes link_pipes_;
    std::vector<Height> link_moved_, link_heights_;
    std::vector<float> link_openings_;

    /// For each layer: how many more steps it takes if it stays dry.
    std::vector<std::uint8_t> busy_;
    std::bitset<Spans::max_layers> touched_;  ///< By links and sources, in this step.
    std::int64_t lost_ = 0;
    int calm_steps_ = steps_to_sleep, steps_ = 0;
    bool is_changed_ = false, has_moved_ = false, had_moved_ = false;
};

}  // namespace karst::detail
