#pragma once

#include <map>
#include <memory>
#include <vector>

#include <karst/layout.hpp>

#include "core/bytes.hpp"
#include "save/settings.hpp"

namespace karst::detail {

/// Heightmaps, by the text of their hash.
using Assets = std::map<std::string, std::shared_ptr<const Heightmap>>;

/// A layout as saves and the wire hold it. It names its assets by hash.
struct StoredLayout {
    struct Volume {
        Settings ground;  ///< A save fits only a volume with the same.
        Settings rules;   ///< May change under a save.
    };

    Settings shared;
    std::vector<Volume> volumes;
};

/// Adds the layout's heightmaps to `assets`.
StoredLayout store_layout(const Layout& layout, Assets& assets);
Result<Layout> restore_layout(const StoredLayout& stored, const Assets& assets);

void write_layout(ByteWriter& out, const StoredLayout& layout);
StoredLayout read_layout(ByteReader& in);

/// Of the ground, whatever the order of the volumes.
std::uint64_t hash_layout(const StoredLayout& layout);

/// Fails, and names the setting, unless the chunks of `saved` mean the same under `now`.
Result<> check_same_ground(const StoredLayout& saved, const StoredLayout& now);

}  // namespace karst::detail
