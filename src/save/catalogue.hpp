#pragma once

#include <array>

#include <karst/saves.hpp>

#include "save/format.hpp"
#include "save/stored_layout.hpp"

// What a save says of its volumes, apart from their edits.
namespace karst::detail {

/// What has become of a volume in play.
struct SavedVolumeState {
    enum class Origin {
        layout,
        added,
        replacement,  ///< Added under the name of a layout's volume that was removed.
        borrowed,     ///< Loaded by a world whose own layout lacks it.
        on_demand,    ///< No world starts with it.
    };

    Origin origin = Origin::layout;
    SavedVolume::State state = SavedVolume::State::loaded;
    std::uint32_t slot = 0;
    std::uint32_t order = 0;  ///< Among the volumes of its world.
    std::string shard;
    std::optional<Transform> moved_to;
    std::optional<Transform> pose;           ///< Of a body.
    std::optional<std::vector<Tile>> tiles;  ///< If they were changed.
    TileId last_tile;                        ///< With those.
    /// Of a body: the velocity of its centre of mass, its spin, and that centre. None at rest.
    std::optional<std::array<Vec3, 3>> flight;
    std::uint64_t run = 0;  ///< That last changed the volume.
    std::string parent;     ///< Of a fragment: the volume that it is saved, leased and loaded with.
    bool is_released = false;  ///< Whether it is a body in spite of its anchors.
    bool is_held = false;

    /// The name of the lease that covers the volume called `name`.
    const std::string& lease(const std::string& name) const {
        return parent.empty() ? name : parent;
    }
    bool is_removed() const { return state == SavedVolume::State::removed; }
};

using SavedVolumeStates = std::map<std::string, SavedVolumeState>;  ///< By name.

/// A volume has two blobs, so that the loss of either is noticed.
struct VolumeHeader {
    StoredLayout definition;  ///< Of one volume.
    SavedVolumeState standing;
};

void write_place(ByteWriter& out, const Transform& place);
/// Marks `in` as failed unless a volume can be there.
Transform read_place(ByteReader& in);

void write_tiles(ByteWriter& out, std::span<const Tile> tiles);
std::vector<Tile> read_tiles(ByteReader& in);

Bytes encode(const SavedVolumeState& standing);
std::optional<SavedVolumeState> decode_standing(ByteView content);

Storage::Write format_write();
Storage::Write definition_write(const std::string& name, const StoredLayout& definition);
Storage::Write standing_write(const std::string& name, const SavedVolumeState& standing);
void add_asset_writes(const Assets& assets, std::vector<Storage::Write>& writes);
/// Of all keys that begin with the prefix.
Result<> add_erasures(Storage& storage, std::string_view prefix,
                      std::vector<Storage::Write>& writes);

/// The content, or none if there is no such key.
Result<std::optional<Bytes>> read_sealed(Storage& storage, const std::string& key);
/// 0 for an empty storage. incompatible if it is newer than this Karst.
Result<int> read_format(Storage& storage);
/// The current ones, or those of a group that was set aside, whose names begin with `start`.
Result<SavedVolumeStates> read_standings(Storage& storage, const std::string& group = {},
                                         const std::string& start = {});
/// Those that are not removed, in their order.
Result<std::vector<std::string>> read_fragment_names(Storage& storage, const std::string& parent);
/// The rest of each key that begins with the prefix.
Result<std::vector<std::string>> read_names(Storage& storage, const std::string& prefix);
/// None if the save has no such volume.
Result<std::optional<VolumeHeader>> read_head(Storage& storage, const std::string& name);
/// The name of the lease that covers a volume, whether or not the save has that.
Result<std::string> read_lease_name(Storage& storage, const std::string& name);
/// Adds those of the definition that `assets` lacks.
Result<> load_assets(Storage& storage, const StoredLayout& definition, Assets& assets);

}  // namespace karst::detail
