#include "edit/paint.hpp"

#include <algorithm>

#include "edit/hardness.hpp"
#include "field/channels.hpp"

namespace karst::detail {
namespace {

struct Share {
    std::uint8_t material = 0;
    int weight = 0;
};

/// A voxel's own material, then the others of its blend.
using Shares = std::array<Share, 4>;

Shares shares_of(std::uint8_t own, const Blend& blend) {
    Shares shares{{{own, blend.own_weight()}}};
    for (int i = 0; i < 3; ++i) shares[i + 1] = {blend.material[i], blend.weight[i]};
    return shares;
}

/// Adds to one material's weight and shrinks the rest to fit. A fifth replaces the lightest.
void add_weight(Shares& shares, std::uint8_t material, int weight) {
    auto* gaining = std::ranges::find(shares, material, &Share::material);
    if (gaining == shares.end()) {
        gaining = &shares.back();
        *gaining = {material, 0};
    }
    int others = 0;
    for (const Share& share : shares) others += &share != gaining ? share.weight : 0;
    gaining->weight = std::min(255, gaining->weight + weight);
    // Each takes its part of what is left, so that rounding loses nothing.
    int left = 255 - gaining->weight;
    for (Share& share : shares) {
        if (&share == gaining || share.weight == 0) continue;
        const int scaled = (share.weight * left + others / 2) / others;
        others -= share.weight;
        left -= scaled;
        share.weight = scaled;
    }
}

void paint_voxel(std::uint8_t material, int weight, const Palette& palette, std::size_t i,
                 Chunk& chunk) {
    const std::uint8_t own = chunk.material[i];
    Shares shares = shares_of(own, chunk.blend[i]);
    add_weight(shares, material, weight);
    std::ranges::sort(shares, {}, [&](const Share& share) {
        return std::tuple(-share.weight, share.material != own, palette.rank(share.material));
    });
    chunk.material[i] = shares[0].material;
    for (int n = 0; n < 3; ++n) {
        const Share& share = shares[n + 1];
        chunk.blend[i].material[n] = share.weight > 0 ? share.material : std::uint8_t{0};
        chunk.blend[i].weight[n] = static_cast<std::uint8_t>(share.weight);
    }
    if (chunk.material[i] != own && !chunk.wear.empty()) chunk.wear[i] = 0;
}

/// None deep in the rock. At the chunk's sides the slope is taken from the inside alone.
MaterialId cover_at(const Base& base, ChunkPos position, const Chunk& chunk, std::size_t i) {
    const VoxelPos voxel = offset_in_chunk(i);
    std::array<float, 3> slope{};
    for (int axis = 0; axis < 3; ++axis) {
        VoxelPos low = voxel;
        VoxelPos high = voxel;
        const auto usable = [&](VoxelPos at) {
            return !is_deep(chunk.distance[index_in_chunk(at)]);
        };
        if (voxel[axis] > 0 && usable(AxisStep{axis, -1}.from(voxel))) --low[axis];
        if (voxel[axis] < chunk_side - 1 && usable(AxisStep{axis, 1}.from(voxel))) ++high[axis];
        const int rise = chunk.distance[index_in_chunk(high)] - chunk.distance[index_in_chunk(low)];
        slope[axis] =
            static_cast<float>(rise) / static_cast<float>(std::max(1, high[axis] - low[axis]));
    }
    const float size = std::sqrt(slope[0] * slope[0] + slope[1] * slope[1] + slope[2] * slope[2]);
    if (is_deep(chunk.distance[i]) || size == 0) return {};
    return base.surface_material(voxels_of(position).min + voxel, slope[1] / size);
}

}  // namespace

void paint(const Repaint& repaint, const ChunkBits& inside, const Base& base,
           const Palette& palette, ChunkPos position, Chunk& chunk) {
    const ChunkBits painted =
        (inside & ChunkBits::of_signs(chunk.distance)) - bedrock_in(chunk, palette);
    if (!painted.any()) return;
    const auto wanted = make_blank_chunk();
    if (repaint.material) {
        wanted->material.fill(repaint.material.value);
    } else {
        base.sample(view_of(position, *wanted));
    }
    chunk.blend.resize(chunk_voxels);
    painted.for_each([&](std::size_t i) {
        const MaterialId cover =
            repaint.is_automatic ? cover_at(base, position, chunk, i) : MaterialId{};
        const std::uint8_t material = cover ? cover.value : wanted->material[i];
        if (material == 0 || palette.is_bedrock(material)) return;
        paint_voxel(material, repaint.weight, palette, i, chunk);
    });
    drop_unused_channels(chunk);
}

}  // namespace karst::detail
