#pragma once

#include "save/catalogue.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

using SharedVolume = std::shared_ptr<VolumeState>;

using KeyValues = std::vector<std::pair<std::string, Bytes>>;

/// What a world must read of a slot before it can have the volume.
struct StoredSummary {
    Blob totals;
    KeyValues plants;
};

/// A volume as a worker has read it. Making it a part of a world then waits for nothing.
struct StoredVolume {
    VolumeHeader head;
    Assets assets;
    StoredSummary summary;
};

/// Of the keys that begin with the prefix, less those that are lost for good.
Result<KeyValues> read_all(Storage& storage, const std::string& prefix);
Result<StoredSummary> read_summary(Storage& storage, const VolumeKeys& volume_keys);

/// A volume whose only edits are its sculpting, in a slot that holds nothing. With none given, it
/// asks the storage for one.
Result<SharedVolume> begin_volume(VolumeId id, const CheckedVolumeDef& checked_def, Pager& pager,
                                  std::optional<std::uint32_t> slot = {});

/// A volume with the edits of a slot. incompatible if they have a material or a type of foliage
/// that the definition lacks.
Result<SharedVolume> open_volume(VolumeId id, const CheckedVolumeDef& checked_def, Pager& pager,
                                 std::uint32_t slot, const StoredSummary& summary);

/// Of a definition, apart from any world. It reads the assets that it is not given. With null for
/// the generators, the base of a generated one is flat, which does for reading its chunks.
Result<CheckedVolumeDef> read_checked_def(Storage& storage, const StoredLayout& definition,
                                          const Generators* generators, Assets assets = {});

/// The tiles that play has left a volume with; null if those are its first, or it has none.
Result<SharedTiles> tiles_in_play(const VolumeState& volume, const SavedVolumeState& standing);
/// Gives a volume that was just opened its place, its tiles and its motion.
Result<> take_standing(VolumeState& volume, const SavedVolumeState& standing);
/// A stored volume as `read_blueprint` defines it.
Result<SharedVolume> open_volume(const VolumeHeader& head, Pager& pager,
                                 const Generators* generators);

}  // namespace karst::detail
