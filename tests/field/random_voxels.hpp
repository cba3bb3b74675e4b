#pragma once

#include "core/maths.hpp"
#include "field/chunk.hpp"
#include "support/property.hpp"

namespace karst::test {

/// Within `reach` of the origin along each axis, on both sides of it.
template <class Pos>
Pos any_position(Random& random, int reach) {
    const auto part = [&] { return random.below(2 * reach + 1) - reach; };
    return {part(), part(), part()};
}

/// Has its first voxel near `around`, and 1 to `longest` voxels along each side.
inline detail::VoxelBox any_box(Random& random, detail::VoxelPos around, int longest) {
    const auto side = [&] { return 1 + random.below(longest); };
    const detail::VoxelPos min = around + any_position<detail::VoxelPos>(random, longest / 2);
    return {min, min + detail::VoxelPos{side(), side(), side()}};
}

inline Rotation any_rotation(Random& random) { return Rotation::from_degrees(random.offset(180)); }

inline detail::Steps any_steps(Random& random) {
    return static_cast<detail::Steps>(random.below(256) - 128);
}

/// Noise, in which rock has one of three materials. Each optional channel is there half the time.
inline detail::Chunk noisy_chunk(Random& random) {
    detail::Chunk chunk{};
    if (random.below(2) == 0) chunk.wear.resize(detail::chunk_voxels);
    if (random.below(2) == 0) chunk.blend.resize(detail::chunk_voxels);
    if (random.below(2) == 0) chunk.sculpted.resize(detail::chunk_voxels);
    const auto byte = [&](int limit) { return static_cast<std::uint8_t>(random.below(limit)); };
    for (std::size_t i = 0; i < detail::chunk_voxels; ++i) {
        chunk.distance[i] = any_steps(random);
        if (!chunk.sculpted.empty()) chunk.sculpted[i] = byte(2);
        if (chunk.distance[i] >= 0) continue;
        chunk.material[i] = byte(3) + 1;
        if (!chunk.wear.empty()) chunk.wear[i] = byte(3);
        if (!chunk.blend.empty() && byte(2) == 0) chunk.blend[i] = {{4, 0, 0}, {100, 0, 0}};
    }
    return chunk;
}

}  // namespace karst::test
