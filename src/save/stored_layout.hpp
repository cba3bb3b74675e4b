#pragma once

#include <map>
#include <memory>
#include <vector>

#include <karst/layout.hpp>

#include "core/checks.hpp"
#include "save/asset.hpp"
#include "save/settings.hpp"

namespace karst::detail {

/// A layout as saves and the wire hold it. It names its assets by hash.
struct StoredLayout {
    struct Volume {
        Settings ground;  ///< A save fits only a volume with the same.
        Settings rules;   ///< May change under a save.
        friend bool operator==(const Volume&, const Volume&) = default;
    };

    Settings shared;
    std::vector<Volume> volumes;
    friend bool operator==(const StoredLayout&, const StoredLayout&) = default;
};

/// The keys of a terrain's tiles begin with this. Their places are ground, and their ids are not.
inline const std::string tiles_key = "tiles";
/// Of a fragment's rock.
inline const std::string voxels_key = "voxels";

Settings store_palette(std::span<const MaterialDef> materials);
/// Adds the volume's own to `assets`.
StoredLayout::Volume store_volume(const VolumeDef& def, Assets& assets);
/// Sets the position and the rotation.
void store_place(Settings& ground, const Transform& place);
void store_tiles(StoredLayout::Volume& volume, const Tiling& tiling);
/// Only the places of its tiles are set.
Tiling restore_tiles(const Settings& ground);
Result<Layout> restore_layout(const StoredLayout& stored, const Assets& assets);
/// The hashes of those that it needs.
std::vector<std::string> assets_of(const StoredLayout::Volume& volume);
/// Empty if it has none.
std::string skin_of(const StoredLayout::Volume& volume);

void write_settings(ByteWriter& out, const Settings& settings);
Settings read_settings(ByteReader& in);
void write_layout(ByteWriter& out, const StoredLayout& layout);
StoredLayout read_layout(ByteReader& in);
/// A count and that many, which are no more than the layout names.
Assets read_assets(ByteReader& in, const StoredLayout& layout);

/// Sculpting is left out, since it counts among the chunks.
std::uint64_t hash_ground(Settings ground);

/// Names a setting and both of its values, unless chunks that were made for `then` mean the same
/// under `now`.
std::optional<std::string> difference_of(const Settings& then, const Settings& now);

}  // namespace karst::detail
