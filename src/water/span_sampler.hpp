#pragma once

#include "volume/volume_tree.hpp"
#include "water/water_map.hpp"

namespace karst::detail {

/// Whether its rock stops water. Bodies do not unless they are held, and interiors hold no water.
inline bool holds_water(const VolumeView& volume) {
    return volume.traits().is_solid && !volume.traits().has_owner &&
           (!volume.motion() || volume.is_held());
}

/// Whether its own Y axis is the world's.
inline bool is_upright(const VolumeView& volume) {
    const Rotation& turn = volume.frame().transform().rotation;
    return turn.x == 0 && turn.z == 0;
}

/// False only if rock fills the columns at the sea's level, so that no sea can lie in them.
bool may_have_sea(const VolumeFinder& volumes, const WaterGrid& grid, TilePos tile,
                  const Rect& columns = Rect::whole_tile());

/// The spans of a tile in the ground as it is now. It samples only `columns`, and takes the rest
/// from `others`. All open spans below the sea's level are sea in those columns.
Result<Spans> sample_spans(const VolumeFinder& volumes, const WaterMap& map, TilePos tile,
                           const Rect& columns = Rect::whole_tile(), const Spans& others = {});

}  // namespace karst::detail
