#pragma once

#include <map>

#include "net/protocol.hpp"

namespace karst::detail {

/// Packs each layout once for all clients, since a heightmap is slow to encode.
class PackedLayouts {
public:
    explicit PackedLayouts(const VolumeSet& volumes) : volumes_(volumes) {}

    LayoutParcel of(const std::vector<VolumeId>& ids) {
        std::shared_ptr<const Bytes>& bytes = packed_[ids];
        if (!bytes) bytes = std::make_shared<const Bytes>(pack_layout(volumes_, ids));
        return {bytes};
    }
    /// For when any volume comes, moves or goes.
    void clear() { packed_.clear(); }

private:
    const VolumeSet& volumes_;
    std::map<std::vector<VolumeId>, std::shared_ptr<const Bytes>> packed_;
};

}  // namespace karst::detail
