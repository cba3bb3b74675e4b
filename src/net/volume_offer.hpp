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
        /// The ground's height at each point of the splines, which the rough copy would get wrong.
        std::vector<double> survey;
    };

    VolumeId id;
    StoredLayout::Volume definition;  ///< Without its sculpting, which goes as other chunks do.
    std::optional<PartedMap> map;
    std::string sculpting;  ///< Its name, or empty.
    std::string generator_check;
    Settings tool;  ///< As it is now, where that is not the default.
    bool has_edits = false;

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

/// One end of a connection's offers. Each says only how it differs from the one before, so one of
/// many like volumes takes a few bytes.
class OfferCodec {
public:
    void write(ByteWriter& out, const VolumeOffer& offer);
    VolumeOffer read(ByteReader& in);

private:
    std::int64_t last_id_ = 0;
    std::array<Settings, 3> last_;  ///< Of the ground, the rules and the tool.
};

void write_need(ByteWriter& out, const AssetRequest& need);
AssetRequest read_need(ByteReader& in);

/// Its heightmap, or null unless that goes in parts.
const Heightmap* parted_map_of(const VolumeState& volume);

}  // namespace karst::detail
