#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "field/chunk.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// The sparse layer of a volume's chunks that differ from its base.
class ChunkStore {
public:
    /// Null where the base shows.
    const ChunkRef& find(ChunkPos position) const;
    bool any_in(const ChunkBox& box) const;
    std::size_t size() const { return chunks_.size(); }
    /// Of the chunks that are not uniform, and so not shared.
    std::int64_t bytes() const { return bytes_; }
    /// In order.
    std::vector<ChunkPos> positions() const;

    /// A null chunk lets the base show again.
    void set(ChunkPos position, ChunkRef chunk);

    /// Grows with every `set`.
    std::uint64_t revision() const { return revision_; }

    /// The sum of the chunks' hashes. Only those that changed since the last call are hashed, so an
    /// edit pays nothing for it.
    std::uint64_t hash(const Palette& palette) const;

private:
    struct Entry {
        ChunkRef chunk;
        mutable std::uint64_t hash = 0;  ///< Its share of `sum_`.
    };

    std::unordered_map<ChunkPos, Entry, GridHash> chunks_;
    /// A bit for each chunk of a region that is here.
    std::unordered_map<RegionPos, std::uint64_t, GridHash> regions_;
    std::uint64_t revision_ = 0;
    std::int64_t bytes_ = 0;
    mutable std::unordered_set<ChunkPos, GridHash> unhashed_;
    mutable std::uint64_t sum_ = 0;
    ChunkRef none_;
};

}  // namespace karst::detail
