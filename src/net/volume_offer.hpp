#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "net/protocol.hpp"
#include "save/stored_layout.hpp"

namespace karst::detail {

/// A volume as a client is first told of it. It names its assets by hash.
struct VolumeOffer {
    /// A heightmap that comes in parts. The definition then names a rough copy.
    struct PartedMap {
        int columns = 0, rows = 0;
        std::string name;
    };

    VolumeId id;
    StoredLayout::Volume definition;  ///< Without its sculpting, which goes as other chunks do.
    std::optional<PartedMap> map;
    std::string sculpting;  ///< Its name, or empty.
    std::string generator_check;

    /// `skins` are those of the connection's earlier offers, which a client keeps. So a fragment
    /// takes no round trip.
    bool needs_answer(const std::set<std::string>& skins) const {
        return !sculpting.empty() ||
               assets_of(definition).size() > skins.count(skin_of(definition));
    }
};

/// A client's answer: what its cache lacks.
struct AssetRequest {
    enum class Sculpting : std::uint8_t { unwanted, wanted, cached };

    VolumeId id;
    std::vector<bool> assets;  ///< For each of `assets_of`, whether it is needed.
    std::vector<bool> cached_parts;
    Sculpting sculpting = Sculpting::unwanted;
};

void write_offer(ByteWriter& out, const VolumeOffer& offer);
VolumeOffer read_offer(ByteReader& in);

void write_need(ByteWriter& out, const AssetRequest& need);
AssetRequest read_need(ByteReader& in);

/// Its heightmap, or null unless that goes in parts.
const Heightmap* parted_map_of(const VolumeState& volume);

}  // namespace karst::detail
