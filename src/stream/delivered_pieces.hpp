#pragma once

#include <cstdint>
#include <unordered_map>

#include <karst/volume.hpp>

#include "stream/node.hpp"

namespace karst::detail {

/// The pieces of one volume that the host has, once it has applied every batch.
class DeliveredPieces {
public:
    bool has(const PieceId& id) const { return pieces_.contains(id); }
    void add(const PieceId& id, const Mesh& mesh);
    /// Whether it was there.
    bool remove(const PieceId& id);

    /// In order.
    const std::vector<PieceId>& ids() const;
    const PieceStats& stats() const { return stats_; }

private:
    struct Size {
        std::int64_t triangles, bytes;
    };

    std::unordered_map<PieceId, Size, NodeHash> pieces_;
    mutable std::vector<PieceId> ids_;  ///< Empty until asked for, since a body asks in each frame.
    PieceStats stats_;
};

/// Each of the pieces that went with each that came and overlaps it at another level.
std::vector<Replacement> pair_up(std::vector<PieceId> gone, std::vector<PieceId> come);

}  // namespace karst::detail
