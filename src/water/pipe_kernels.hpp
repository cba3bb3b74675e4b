#pragma once

#include <vector>

#include "water/water_grid.hpp"

// The two passes of a step of water. Both work on any multiple of `pipe_lanes` items.
namespace karst::detail {

inline constexpr std::size_t pipe_lanes = 16;
/// In one step water goes a quarter of a cell at most, which is 7.5 m/s with this many seconds.
inline constexpr double seconds_per_step_and_metre = 1.0 / 30;

/// The numbers of a step that rest on the size of a cell.
struct FlowRules {
    explicit FlowRules(double cell_size);

    float gravity;         ///< Flux gained for a unit of opening and a unit of head.
    float jet;             ///< Cells a step, for the root of a unit of head.
    float damping;         ///< The share of its flux that a pipe loses in a step.
    float uphill_damping;  ///< What it loses besides, while it runs against the head.
    float shallow;         ///< Shallower water has no more drag than this deep.
    float free_opening;    ///< The most of an opening that speeds water up, for stability.
    /// The drop after a pipe adds to the head, within these. With none, the last centimetres of a
    /// pond would take many minutes to run out.
    Height shortest_fall, longest_fall;
};

/// What a pipe reads of the cell at one of its ends.
struct PipeEnds {
    const Height *level, *head;
    const float* opening;  ///< See FlowRules::free_opening.
};

/// Ways between cells. Water passes above a pipe's sill and below its lintel.
struct Pipes {
    void resize(std::size_t count);

    std::vector<Height> sill, lintel;
    std::vector<Height> throat;  ///< The most that is open while water falls out of it.
    std::vector<float> flux;     ///< Units a step, from the first end to the second.
};

/// What a pass has seen.
struct Activity {
    bool has_moved = false;
    bool is_lively = false;  ///< Whether anything moved too fast to go to sleep.
};

/// Speeds the pipes from `first` up by the heads at their ends, and gives what each moves. That is
/// never more than a quarter of the water beside its opening, so no cell runs below empty.
Activity drive_pipes(const FlowRules& rules, Pipes& pipes, std::size_t first, std::size_t count,
                     PipeEnds from, PipeEnds to, Height* moved);

/// One layer of a tile.
struct CellArrays {
    const Height *floor, *ceiling;
    const std::int32_t* is_free;  ///< All bits are set unless the cell is fixed.
    /// Out of each cell along X and Z. They can be read a row before the first.
    std::array<const Height*, 2> moved;
    /// What other pipes have moved in and out, for the velocity. The pass clears them.
    std::array<Height*, 2> crossed;
    Height *amount, *earlier_amount, *level, *head;
    float* opening;
    std::array<std::int8_t*, 2> flow;
};

struct CellTotals {
    std::int64_t into_fixed = 0;
    bool has_water = false;
};

/// Moves the water, and works out what the next step's pipes read.
CellTotals settle_cells(const FlowRules& rules, const CellArrays& cells);

}  // namespace karst::detail
