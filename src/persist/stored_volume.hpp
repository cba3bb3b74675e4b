#pragma once

#include "save/catalogue.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

using SharedVolume = std::shared_ptr<VolumeState>;

/// A volume whose only edits are its sculpting, on a shelf that holds nothing.
Result<SharedVolume> begin_volume(VolumeId id, Blueprint blueprint, Pager& pager);

/// A volume with the edits of a slot. It reads their tally and the plants, and no chunk.
/// incompatible if they have a material or a type of foliage that the blueprint lacks.
Result<SharedVolume> open_volume(VolumeId id, Blueprint blueprint, Pager& pager,
                                 std::uint32_t slot);

/// The tiles that play has left a volume with; null if those are its first, or it has none.
Result<SharedTiles> tiles_in_play(const VolumeState& volume, const Standing& standing);
/// Gives a volume that was just opened its place and its tiles.
Result<> take_standing(VolumeState& volume, const Standing& standing);
/// A stored volume as its head defines it, apart from any world. With null for the generators, the
/// base of a generated one is flat, which does for reading its chunks.
Result<SharedVolume> open_volume(const Head& head, Pager& pager, const Generators* generators);

}  // namespace karst::detail
