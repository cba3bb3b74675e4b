#pragma once

#include "water/spans.hpp"

namespace karst::detail {

/// Metres a second in one step of a stored velocity.
inline constexpr double flow_step = 1.0 / 16;

/// The water of one tile. It never changes once it is shared.
struct WaterTile {
    explicit WaterTile(SharedSpans of);

    /// Where its water ends; for a dry cell, at its floor.
    Height top(int cell) const {
        return std::min(spans->is_sea(cell) ? spans->sea : spans->floor[cell] + amount[cell],
                        spans->ceiling[cell]);
    }
    bool is_wet(int cell) const { return amount[cell] >= least_depth || spans->is_sea(cell); }
    Vec3 velocity(int cell) const {
        return Vec3{1.0 * flow[0][cell], 0, 1.0 * flow[1][cell]} * flow_step;
    }
    std::int64_t total() const;
    /// Whether it is what the ground and the sea level alone would give.
    bool is_default() const;

    SharedSpans spans;
    std::vector<Height> amount;                    ///< For each cell; 0 in the sea.
    std::array<std::vector<std::int8_t>, 2> flow;  ///< Along X and along Z.
};

using SharedTile = std::shared_ptr<const WaterTile>;

/// The most that any cell of the columns differs by, where a step of flow counts as `flow_weight`.
/// It is `highest_height` if their spans differ.
Height largest_change(const WaterTile& a, const WaterTile& b, const Rect& columns,
                      Height flow_weight = 0);

/// A tile's water as it shows from afar, the sea apart. It stays in memory, and every client has
/// it.
struct TileSummary {
    static constexpr int block_side = 4, side = tile_side / block_side;
    static constexpr Height level_step = cell_units / 16, depth_step = cell_units / 4;

    /// The mean of the highest water in some columns.
    struct Block {
        std::int32_t level = 0;  ///< In its steps.
        std::uint8_t depth = 0;  ///< Likewise; 0 where it is dry.
        std::array<std::int8_t, 2> flow{};

        Vec3 velocity() const { return Vec3{1.0 * flow[0], 0, 1.0 * flow[1]} * flow_step; }
    };

    TileSummary() = default;
    explicit TileSummary(const WaterTile& tile);

    const Block& block_of(int column) const {
        return blocks[column / tile_side / block_side * side + column % tile_side / block_side];
    }

    std::int64_t amount = 0;
    std::uint64_t hash = 0;
    Stretch heights;  ///< Holds all wet cells. It is empty if there are none.
    std::array<Block, std::size_t{side} * side> blocks{};
};

}  // namespace karst::detail
