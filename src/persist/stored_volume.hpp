#pragma once

#include "save/catalogue.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

using SharedVolume = std::shared_ptr<VolumeState>;

/// A volume with no edits, on a shelf that holds nothing.
Result<SharedVolume> begin_volume(VolumeId id, Blueprint blueprint, Pager& pager);

/// A volume with the edits of a slot. It reads their tally and the plants, and no chunk.
/// incompatible if they have a material or a type of foliage that the blueprint lacks.
Result<SharedVolume> open_volume(VolumeId id, Blueprint blueprint, Pager& pager,
                                 std::uint32_t slot);

/// The same, as its head defines it, apart from any world. With null for the generators, the base
/// of a generated one is flat, which does for reading its chunks.
Result<SharedVolume> open_volume(const Head& head, Pager& pager, const Generators* generators);

}  // namespace karst::detail
