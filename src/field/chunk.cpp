#include "field/chunk.hpp"

#include <cstring>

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

}  // namespace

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
    return is_deep(chunk.distance[0]) && is_one_value(chunk.distance) &&
           is_one_value(chunk.material) && chunk.wear.empty() && chunk.blend.empty();
}

ChunkRef UniformChunks::share(ChunkRef chunk) {
    if (!chunk || !is_uniform(*chunk)) return chunk;
    const std::size_t material = chunk->material[0];
    if (by_material_.size() <= material) by_material_.resize(material + 1);
    if (!by_material_[material]) by_material_[material] = std::move(chunk);
    return by_material_[material];
}

}  // namespace karst::detail
