#include "erosion/column_voxels.hpp"

namespace karst::detail {

void move_column(const VoxelColumn& column, const ColumnChange& change, float dither,
                 const Steps* least, const Steps* distance, Steps* next) {
    constexpr auto deepest = static_cast<float>(to_voxels(deep_air));
    for (int n = column.from(change.lowest()), end = column.from(change.highest()); n < end; ++n) {
        const std::size_t i = column.index(n);
        const float height = column.height(n);
        const Steps side = least != nullptr ? least[i] : deep_rock;
        const auto from = [&](const ColumnSurface& surface) {
            return std::clamp((height - surface.height) * surface.rise,
                              static_cast<float>(to_voxels(side)), deepest);
        };
        // Sculpted ground is no plain slope, and a small move must not make it one.
        const float detail = static_cast<float>(to_voxels(distance[i])) - from(change.before);
        const float move = from(change.after) - from(change.before) - detail * change.share;
        const auto steps = static_cast<int>(std::abs(move) * steps_per_voxel + dither);
        const int moved = distance[i] + (move < 0 ? -steps : steps);
        const int on_its_side =
            height < change.after.height ? std::min(moved, -1) : std::max(moved, 0);
        next[i] = static_cast<Steps>(std::clamp<int>(on_its_side, side, deep_air));
    }
}

std::uint8_t surface_material_after(const ColumnChange& change, const Base& base,
                                    const Palette& palette, VoxelPos before, VoxelPos after) {
    if (base.surface_material(before, change.before.rise).value != change.top) return change.top;
    const MaterialId cover = base.surface_material(after, change.after.rise);
    return cover && !palette.is_bedrock(cover.value) ? cover.value : change.top;
}

std::uint8_t material_after(const ColumnChange& change, const ColumnCover& cover,
                            const Palette& palette, float height, std::uint8_t material) {
    // The cosine of 50°. A cut that is steeper shows its strata under its top voxels.
    constexpr float least_covered_rise = 0.64F;
    const bool is_new = height >= change.before.height || material == 0;
    const bool was_bare = height > change.before.covered;
    const bool is_bare = height > change.after.covered;
    if (!is_new && palette.is_bedrock(material)) return material;
    if (cover.sediment != 0 && (is_new || is_bare)) return cover.sediment;
    if (is_new) return is_bare ? cover.surface : change.under;
    if (was_bare && material == change.top) return is_bare ? cover.surface : change.under;
    const bool becomes_top = height >= change.after.height - 1 && height < change.before.height - 1;
    const bool is_gentle = change.after.rise >= least_covered_rise &&
                           (!was_bare || change.before.rise < least_covered_rise);
    const bool is_covered = is_bare && (becomes_top || is_gentle) &&
                            palette.hardness(material) <= palette.hardness(cover.surface);
    return is_covered ? cover.surface : material;
}

}  // namespace karst::detail
