#include "volume/chunk_store.hpp"

#include <algorithm>
#include <utility>

#include "field/chunk_codec.hpp"

namespace karst::detail {
namespace {

/// The bits of a region's chunks that lie in the box.
std::uint64_t bits_in(RegionPos region, const ChunkBox& box) {
    const ChunkBox whole = chunks_of(RegionBox::of(region));
    if (box.contains(whole)) return ~std::uint64_t{0};
    std::uint64_t bits = 0;
    (box & whole).for_each([&](ChunkPos at) { bits |= std::uint64_t{1} << whole.index(at); });
    return bits;
}

}  // namespace

const ChunkRef& ChunkStore::find(ChunkPos position) const {
    const auto found = chunks_.find(position);
    return found == chunks_.end() ? none_ : found->second.chunk;
}

bool ChunkStore::any_in(const ChunkBox& box) const {
    const auto has_any = [&](const auto& region) {
        return (region.second & bits_in(region.first, box)) != 0;
    };
    const RegionBox regions = regions_of(box);
    if (regions.count() > static_cast<double>(regions_.size())) {
        return std::ranges::any_of(regions_, [&](const auto& region) {
            return regions.contains(region.first) && has_any(region);
        });
    }
    bool any = false;
    regions.for_each([&](RegionPos at) {
        const auto found = any ? regions_.end() : regions_.find(at);
        if (found != regions_.end()) any = has_any(*found);
    });
    return any;
}

std::vector<ChunkPos> ChunkStore::positions() const {
    std::vector<ChunkPos> positions;
    positions.reserve(chunks_.size());
    for (const auto& chunk : chunks_) positions.push_back(chunk.first);
    std::ranges::sort(positions);
    return positions;
}

void ChunkStore::set(ChunkPos position, ChunkRef chunk) {
    ++revision_;
    const RegionPos region = region_of(position);
    const std::uint64_t bit = bits_in(region, ChunkBox::of(position));
    Entry& entry = chunks_[position];
    sum_ -= entry.hash;
    const auto own_memory = [](const ChunkRef& of) {
        return of && is_uniform(*of) ? 0 : memory_of(of);
    };
    bytes_ += own_memory(chunk) - own_memory(entry.chunk);
    if (chunk) {
        entry = {std::move(chunk)};
        unhashed_.insert(position);
        regions_[region] |= bit;
    } else {
        chunks_.erase(position);
        unhashed_.erase(position);
        regions_[region] &= ~bit;
        if (regions_[region] == 0) regions_.erase(region);
    }
}

std::uint64_t ChunkStore::hash(const Palette& palette) const {
    for (const ChunkPos position : std::exchange(unhashed_, {})) {
        const Entry& entry = chunks_.at(position);
        entry.hash = hash_chunk(position, *entry.chunk, palette);
        sum_ += entry.hash;
    }
    return sum_;
}

}  // namespace karst::detail
