#pragma once

#include <deque>
#include <vector>

#include "structure/cell_graph.hpp"

namespace karst::detail {

/// Chooses the cells that a solve takes in; the rest are held still. From the place of a change it
/// follows all rock that hangs, to any distance, and pillars up and down. Into rock that stands on
/// the ground it goes only a few cells.
class SolveRegion {
public:
    /// With `all_hangs` no rock counts as standing on the ground.
    SolveRegion(CellGraph& graph, bool all_hangs) : graph_(graph), all_hangs_(all_hangs) {}

    SlicedTask grow(Bounds around);

    const std::vector<int>& cells() const { return cells_; }
    bool contains(int cell) const { return cell < std::ssize(states_) && states_[cell].reach >= 0; }
    std::size_t full_cells() const { return full_cells_; }
    /// Whether it is in the region, and has air somewhere under it.
    bool is_overhead(int cell) const {
        return contains(cell) && states_[cell].footing != Footing::stands;
    }
    /// Whether it is part of ground that stands on itself and goes on beyond the region. That is at
    /// rest as it is, and its weight would only hang on the region's edge.
    bool is_ground(int cell) const { return contains(cell) && states_[cell].is_ground; }

private:
    enum class Footing : std::uint8_t {
        unknown,
        stands,   ///< Rock leads straight down from it, to an anchor or for a long way.
        bridged,  ///< It lies between two that stand close by, as over a narrow tunnel.
        hangs,
    };
    struct State {
        int reach = -1;  ///< How many more cells of standing rock are taken in beyond it.
        Footing footing = Footing::unknown;
        bool is_ground = false;
    };

    SlicedTask add_seeds(const VolumeView& volume, Bounds around);
    void step(int from, const Bond& bond);
    void include(int cell, int reach);
    void mark_ground();

    State& state_of(int cell);
    Footing footing_of(int cell);
    bool stands_at(const VolumeView& volume, Vec3 point);
    bool stands_beside(const LoadCell& cell, Vec3 way);
    bool is_buried(const LoadCell& cell) const;

    CellGraph& graph_;
    bool all_hangs_;
    std::vector<State> states_;
    std::vector<int> cells_;
    std::deque<int> open_;
    std::size_t full_cells_ = 0;
};

}  // namespace karst::detail
