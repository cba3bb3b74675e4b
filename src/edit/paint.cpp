#include "edit/paint.hpp"

#include <algorithm>
#include <utility>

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

/// The part of a voxel's weight that lies inside the shape: over half if its centre does.
int coverage_of(Steps distance) {
    constexpr int span = steps_per_voxel - 1;
    return std::clamp(((span / 2 - distance) * 255 + span / 2) / span, 0, 255);
}

/// Gives a material that part of a voxel. As far as can be told it is the part that earlier paint
/// took, so a second coat adds nothing, and another colour leaves no ring of the first.
void cover_part(Shares& shares, std::uint8_t material, int coverage) {
    const bool has_centre = coverage > 127;
    auto found = std::ranges::find(shares, material, &MaterialShare::material);
    if (found == shares.end()) {
        found = shares.end() - 1;
        shares[0].weight += std::exchange(*found, {material, 0}).weight;
    }
    // What is left is just this much where two shapes abut, and must leave no seam.
    constexpr int rounding = 6;
    const bool completes = found->weight > 0 && (found == shares.begin()) != has_centre &&
                           std::abs(found->weight + coverage - 255) <= rounding;
    int wanted = (completes ? 255 : coverage) - found->weight;
    // The voxel's own material, the first, has its centre.
    for (int i = 0; i < 4 && wanted > 0; ++i) {
        MaterialShare& loser = shares[has_centre ? i : (i + 1) % 4];
        const int taken = &loser != &*found ? std::min(wanted, loser.weight) : 0;
        loser.weight -= taken;
        found->weight += taken;
        wanted -= taken;
    }
}

/// Makes a material the heaviest, at the cost of those that are heavier.
void keep_heaviest(Shares& shares, std::uint8_t material) {
    const auto kept = std::ranges::find(shares, material, &MaterialShare::material);
    for (MaterialShare& share : shares) {
        const int moved =
            kept != shares.end() ? std::max(share.weight - kept->weight + 1, 0) / 2 : 0;
        if (moved == 0) continue;
        share.weight -= moved;
        kept->weight += moved;
    }
}

/// Takes other materials off that part of a voxel. One that is inside and was not all covered loses
/// them whole, since they may be soft paint of the same shape.
void restore_part(Shares& shares, const Shares& wanted, int coverage) {
    const auto found = std::ranges::find(shares, wanted[0].material, &MaterialShare::material);
    const int left = found != shares.end() ? found->weight : 0;
    const bool is_repeated = left == coverage;
    if (!is_repeated) approach(shares, wanted, coverage > 127 && left > 0 ? 255 : coverage);
}

/// At the edge of paint of full weight. The voxel's material changes just if its centre is inside.
void paint_edge(Shares& shares, const Shares& wanted, int coverage, bool restores) {
    const std::uint8_t own = shares[0].material;
    if (restores) {
        restore_part(shares, wanted, coverage);
    } else {
        cover_part(shares, wanted[0].material, coverage);
    }
    keep_heaviest(shares, coverage > 127 ? wanted[0].material : own);
}

/// Of materials of equal weight, `favoured` becomes the voxel's.
void store_shares(Shares shares, std::uint8_t favoured, const Palette& palette, std::size_t i,
                  Chunk& chunk) {
    const std::uint8_t own = chunk.material[i];
    std::ranges::sort(shares, {}, [&](const MaterialShare& share) {
        return std::tuple(-share.weight, share.material != favoured, palette.rank(share.material));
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

void paint(const Repaint& repaint, const ChunkShape& shape, const Base& base,
           const Palette& palette, ChunkPos position, Chunk& chunk) {
    const bool is_full = repaint.weight == 255;
    const int reach = is_full ? steps_per_voxel / 2 - 1 : 0;
    const ChunkBits inside = ChunkBits::where([&](std::size_t i) { return shape[i] < reach; });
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
        const Shares target = shares_of(material, others);
        Shares shares = shares_of(chunk.material[i], chunk.blend[i]);
        if (const int coverage = coverage_of(shape[i]); is_full && coverage < 255) {
            paint_edge(shares, target, coverage, !repaint.material && !cover);
        } else {
            approach(shares, target, repaint.weight);
        }
        store_shares(shares, is_full && shape[i] < 0 ? material : chunk.material[i], palette, i,
                     chunk);
    });
    drop_unused_channels(chunk);
}

}  // namespace karst::detail
