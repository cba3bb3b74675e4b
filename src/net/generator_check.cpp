#include "net/generator_check.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace karst::detail {
namespace {

/// Hashes the chunks that a bisection for the surface meets in one column.
std::uint64_t hash_column(const Base& base, std::int32_t x, std::int32_t z, std::uint64_t hash) {
    const ChunkBox all = chunks_of(base.bounds());
    for (std::int32_t low = all.min.y, high = all.max.y; low < high;) {
        const std::int32_t y = low + (high - low) / 2;
        const ChunkRef chunk = base.chunk({x, y, z});
        hash = hash_bytes(std::as_bytes(std::span(chunk->distance)), hash);
        hash = hash_bytes(std::as_bytes(std::span(chunk->material)), hash);
        const auto [least, most] = std::ranges::minmax(chunk->distance);
        if (least < 0 && most >= 0) break;
        if (least < 0) {
            low = y + 1;
        } else {
            high = y;
        }
    }
    return hash;
}

}  // namespace

std::string generator_check_of(const VolumeState& volume) {
    const auto* terrain = std::get_if<Terrain>(&volume.def().base);
    if (terrain == nullptr || terrain->generator.empty()) return {};
    const Base& base = volume.traits().has_tiles ? volume.tiled()->ground() : volume.base();
    const ChunkBox all = chunks_of(base.bounds());
    std::uint64_t hash = 0;
    // In tenths of the volume: its middle, and a place toward each corner.
    for (const auto& [x, z] : {std::pair(5, 5), {2, 3}, {7, 2}, {8, 7}, {3, 8}}) {
        hash = hash_column(base, all.min.x + all.size().x * x / 10,
                           all.min.z + all.size().z * z / 10, hash);
    }
    return hash_text(hash);
}

}  // namespace karst::detail
