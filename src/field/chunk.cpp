#include "field/chunk.hpp"

#include <atomic>
#include <cstring>
#include <tuple>

namespace karst::detail {
namespace {

template <class Array>
bool same_bytes(const Array& a, const Array& b) {
    return std::memcmp(a.data(), b.data(), sizeof(Array)) == 0;
}

template <class Array>
bool is_one_value(const Array& values) {
    return std::memcmp(values.data(), values.data() + 1, sizeof(Array) - 1) == 0;
}

/// Constants that are made when first needed and never freed, since all 256 would take 2 MB.
std::array<std::atomic<const Chunk*>, 256> uniform_chunks;

}  // namespace

void KeptEncoding::set(Value value) const {
    auto own = std::make_unique<const Value>(std::move(value));
    const Value* none = nullptr;
    if (value_.compare_exchange_strong(none, own.get())) std::ignore = own.release();
}

bool operator==(const Chunk& a, const Chunk& b) {
    return &a == &b || (same_bytes(a.distance, b.distance) && same_bytes(a.material, b.material) &&
                        a.wear == b.wear && a.blend == b.blend && a.sculpted == b.sculpted);
}

std::shared_ptr<Chunk> make_blank_chunk() { return std::make_shared_for_overwrite<Chunk>(); }

std::int64_t memory_of(const ChunkRef& chunk) {
    if (!chunk) return 0;
    return static_cast<std::int64_t>(sizeof(Chunk) + chunk->wear.size() + chunk->sculpted.size() +
                                     chunk->blend.size() * sizeof(Blend));
}

bool is_uniform(const Chunk& chunk) {
    if (&chunk == uniform_chunks[chunk.material[0]].load(std::memory_order_relaxed)) return true;
    return is_deep(chunk.distance[0]) && is_one_value(chunk.distance) &&
           is_one_value(chunk.material) && chunk.wear.empty() && chunk.blend.empty();
}

ChunkRef uniform_chunk(std::uint8_t material) {
    std::atomic<const Chunk*>& slot = uniform_chunks[material];
    const Chunk* chunk = slot.load(std::memory_order_acquire);
    if (chunk == nullptr) {
        auto made = std::make_unique<Chunk>();
        made->distance.fill(material == 0 ? deep_air : deep_rock);
        made->material.fill(material);
        if (slot.compare_exchange_strong(chunk, made.get())) chunk = made.release();
    }
    // It has no owner, so threads that copy it share no count.
    return {ChunkRef{}, chunk};
}

ChunkRef share_if_uniform(ChunkRef chunk) {
    return chunk && is_uniform(*chunk) ? uniform_chunk(chunk->material[0]) : std::move(chunk);
}

}  // namespace karst::detail
