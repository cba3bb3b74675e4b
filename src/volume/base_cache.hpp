#pragma once

#include <array>
#include <memory>
#include <vector>

#include "field/base.hpp"

namespace karst::detail {

/// The chunks of a base that the host's thread used last, so that edits and queries which stay in
/// one place sample it once.
class BaseCache {
public:
    explicit BaseCache(std::shared_ptr<const Base> base) : base_(std::move(base)) {}

    const std::shared_ptr<const Base>& base() const { return base_; }
    ChunkRef chunk(ChunkPos position);
    /// Null unless it is here already.
    ChunkRef find(ChunkPos position) const;

private:
    /// Any block of 8 × 8 × 8 chunks fits: 4 MB at most.
    static constexpr int side = 8;

    struct Slot {
        ChunkPos position;
        ChunkRef chunk;
    };

    static std::size_t slot_of(ChunkPos position);

    std::shared_ptr<const Base> base_;
    std::vector<Slot> slots_;
    UniformChunks uniform_;
};

}  // namespace karst::detail
