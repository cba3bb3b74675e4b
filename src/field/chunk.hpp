#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/coords.hpp"

namespace karst::detail {

/// A voxel's distance to the surface in steps, 64 to a voxel, negative in rock. Step n stands for
/// n + ½, so no voxel lies on the surface, and `~n` is the exact opposite of n.
using Steps = std::int8_t;

inline constexpr int steps_per_voxel = 64;
/// Distances stop growing this many voxels from the surface.
inline constexpr int band = 2;
inline constexpr Steps deep_air = 127;
inline constexpr Steps deep_rock = -128;

constexpr bool is_deep(Steps steps) { return steps == deep_air || steps == deep_rock; }

// The factor is just under 64 so that ±½, the distances either side of a flat face, stay opposites.
inline Steps to_steps(float voxels) {
    const auto size = static_cast<int>(std::min(std::abs(voxels) * 63.999F, 127.0F));
    return static_cast<Steps>(voxels < 0 ? ~size : size);
}
constexpr double to_voxels(Steps steps) { return (steps + 0.5) / steps_per_voxel; }

/// The soft paint of a voxel: the materials that it has besides its own, heaviest first, and then
/// zeros. Its own material has the rest of 255, and at least as much as any of these.
struct Blend {
    std::array<std::uint8_t, 3> material{}, weight{};

    int own_weight() const { return 255 - weight[0] - weight[1] - weight[2]; }
    friend bool operator==(const Blend&, const Blend&) = default;
};

/// The bytes of a shared chunk, so that it is encoded once for saves and for all clients. Any
/// thread may set them. A copy of a chunk is made to be changed, and so has none.
class KeptEncoding {
public:
    struct Value {
        std::uint64_t palette = 0;  ///< See Palette::key.
        std::vector<std::byte> bytes;
    };

    KeptEncoding() = default;
    KeptEncoding(const KeptEncoding& /*other*/) {}
    KeptEncoding& operator=(const KeptEncoding& other) {
        if (&other != this) delete value_.exchange(nullptr);
        return *this;
    }
    ~KeptEncoding() { delete value_.load(); }

    const Value* get() const { return value_; }
    /// Unless it has any.
    void set(Value value) const;

private:
    mutable std::atomic<const Value*> value_ = nullptr;
};

/// 16³ voxels, along X, then Y, then Z. A voxel has a material exactly if its distance is negative.
struct Chunk {
    std::array<Steps, chunk_voxels> distance;
    std::array<std::uint8_t, chunk_voxels> material;

    // Only rock has these two. Each is empty if no voxel has any.
    std::vector<std::uint8_t> wear;  ///< The hits that a voxel has taken without opening.
    std::vector<Blend> blend;
    /// 1 where a brush was the last to move the distance, unless that is deep or the base's. By it
    /// foliage tells ground to follow from a crater. No hash rests on it. Empty if all are 0.
    std::vector<std::uint8_t> sculpted;
    KeptEncoding encoding;

    std::uint8_t wear_at(std::size_t i) const { return wear.empty() ? std::uint8_t{0} : wear[i]; }
    Blend blend_at(std::size_t i) const { return blend.empty() ? Blend{} : blend[i]; }
    bool is_sculpted(std::size_t i) const { return !sculpted.empty() && sculpted[i] != 0; }

    friend bool operator==(const Chunk& a, const Chunk& b);
};

/// The indices, from the first up to the second, of the whole slices that hold a part of one chunk.
constexpr std::array<std::size_t, 2> slices_of(const VoxelBox& part) {
    if (part.empty()) return {};
    return {index_in_chunk({0, 0, part.min.z}), index_in_chunk({-1, -1, part.max.z - 1}) + 1};
}

/// Chunks never change once shared, so that workers and records can hold them without locks.
using ChunkRef = std::shared_ptr<const Chunk>;

/// A chunk whose voxels are yet to be written.
std::shared_ptr<Chunk> make_blank_chunk();

/// The memory that it takes; 0 for null.
std::int64_t memory_of(const ChunkRef& chunk);

/// Whether it is all deep air, or all deep rock of one material.
bool is_uniform(const Chunk& chunk);

/// The one copy of the uniform chunk of a material; for 0, of air.
ChunkRef uniform_chunk(std::uint8_t material);
/// The chunk, or if it is uniform the one copy of it.
ChunkRef share_if_uniform(ChunkRef chunk);

}  // namespace karst::detail
