#include "edit/paint.hpp"

#include <algorithm>

#include "edit/hardness.hpp"
#include "field/channels.hpp"
#include "field/shares.hpp"

namespace karst::detail {
namespace {

/// Adds to one material's weight and shrinks the rest to fit. A fifth replaces the lightest.
void add_weight(Shares& shares, std::uint8_t material, int weight) {
    const auto found = std::ranges::find(shares, material, &MaterialShare::material);
    MaterialShare* const gaining = found != shares.end() ? &*found : &shares.back();
    if (found == shares.end()) *gaining = {material, 0};
    int others = 0;
    for (const MaterialShare& share : shares) others += &share != gaining ? share.weight : 0;
    gaining->weight = std::min(255, gaining->weight + weight);
    // Each takes its part of what is left, so that rounding loses nothing.
    int left = 255 - gaining->weight;
    for (MaterialShare& share : shares) {
        if (&share == gaining || share.weight == 0) continue;
        const int scaled = (share.weight * left + others / 2) / others;
        others -= share.weight;
        left -= scaled;
        share.weight = scaled;
    }
}

/// Gives each material that lacks any of its wanted weight up to `weight` more.
void approach(Shares& shares, const Shares& wanted, int weight) {
    int lacking = 0;
    for (const MaterialShare& share : wanted) {
        const auto found = std::ranges::find(shares, share.material, &MaterialShare::material);
        const int lack = share.weight - (found != shares.end() ? found->weight : 0);
        if (lack <= 0) continue;
        lacking += lack;
        add_weight(shares, share.material, std::min(lack, weight));
    }
    if (lacking <= weight) shares = wanted;
}

void paint_voxel(const Shares& wanted, int weight, const Palette& palette, std::size_t i,
                 Chunk& chunk) {
    const std::uint8_t own = chunk.material[i];
    Shares shares = shares_of(own, chunk.blend[i]);
    approach(shares, wanted, weight);
    std::ranges::sort(shares, {}, [&](const MaterialShare& share) {
        return std::tuple(-share.weight, share.material != own, palette.rank(share.material));
    });
    chunk.material[i] = shares[0].material;
    chunk.blend[i] = blend_of(shares);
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
    const ChunkRef wanted =
        repaint.material ? uniform_chunk(repaint.material.value) : base.chunk(position);
    chunk.blend.resize(chunk_voxels);
    painted.for_each([&](std::size_t i) {
        const MaterialId cover =
            repaint.is_automatic ? cover_at(base, position, chunk, i) : MaterialId{};
        const std::uint8_t material = cover ? cover.value : wanted->material[i];
        if (material == 0 || palette.is_bedrock(material)) return;
        const Blend others = material == wanted->material[i] ? wanted->blend_at(i) : Blend{};
        paint_voxel(shares_of(material, others), repaint.weight, palette, i, chunk);
    });
    drop_unused_channels(chunk);
}

}  // namespace karst::detail
