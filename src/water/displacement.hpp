#pragma once

#include <map>

#include <karst/water.hpp>

#include "water/water_tile.hpp"

namespace karst::detail {

/// A tile whose ground has changed in some columns.
struct ReshapedTile {
    SharedTile before;
    Rect columns;
    std::shared_ptr<Spans> spans;  ///< As they are sampled now.
    std::shared_ptr<WaterTile> after = {};
};

/// Sets each tile's `after`. Water stays where there is still air, and what rock displaces raises
/// the water that it was joined to. Ground is sea only where it was before. What the sea and the
/// void give and take is added to the totals.
void displace_water(std::map<TilePos, ReshapedTile>& tiles, WaterTotals& totals);

}  // namespace karst::detail
