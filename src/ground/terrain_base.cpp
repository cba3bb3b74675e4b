#include "ground/terrain_base.hpp"

#include <memory_resource>

namespace karst::detail {

std::shared_ptr<const Base> TerrainBase::coarser(int level) const {
    const int scale = 1 << level;
    // Where the ground is thinner than a voxel it would have holes, so the bottom moves down.
    const Area whole{metres_at(0, bounds().min.x), metres_at(2, bounds().min.z),
                     metres_at(0, bounds().max.x), metres_at(2, bounds().max.z)};
    const double lowest =
        std::max(heights_->range(whole).least / gauge_.voxel_size + gauge_.centre.y, sides().min.y);
    Sides cut = sides().coarser(level);
    cut.min.y = std::min(cut.min.y, std::ceil(lowest / scale - 1.6) + 0.25);
    return std::make_shared<TerrainBase>(cut, gauge_.coarser(level), heights_,
                                         dressing_.coarser(level));
}

HeightRange TerrainBase::heights_over(const VoxelBox& box) const {
    const HeightRange range =
        heights_->range({metres_at(0, box.min.x), metres_at(2, box.min.z),
                         metres_at(0, box.max.x - 1), metres_at(2, box.max.z - 1)});
    const double rounding =
        0.01 * gauge_.voxel_size + 1e-5 * (std::abs(range.least) + std::abs(range.most));
    return {range.least - rounding, range.most + rounding};
}

std::optional<std::uint8_t> TerrainBase::uniform_material(const VoxelBox& box) const {
    const auto [least, most] = heights_over(box.grown(1));
    // A depth from the surface is at most this many times as long when measured straight down,
    // since neither slope can be more than half of the whole range.
    const double rise = (most - least) / gauge_.voxel_size;
    const double stretch = std::sqrt(1 + rise * rise / 2);
    // Heights in voxels are floats, and count from the bottom of the volume.
    const double rounding = 0.25 + 1e-6 * std::abs(gauge_.centre.y);
    const auto voxels = [&](double metres) { return metres / gauge_.voxel_size - rounding; };
    if (voxels(metres_at(1, box.min.y) - most) > band * stretch) return 0;
    if (voxels(least - metres_at(1, box.max.y - 1)) > dressing_.depth_of_fill(stretch))
        return dressing_.strata().fill;
    return {};
}

Side TerrainBase::unbounded_side(const VoxelBox& box) const {
    const HeightRange range = heights_over(box);
    if (metres_at(1, box.min.y) > range.most) return Side::air;
    if (metres_at(1, box.max.y - 1) < range.least) return Side::rock;
    return Side::either;
}

void TerrainBase::sample_unbounded(const GridView& out) const {
    // One more column on each side gives the slopes.
    const VoxelBox wide = out.box.grown(1);
    const std::size_t width = out.box.size().x;
    const std::size_t depth = out.box.size().z;
    const std::size_t stride = width + 2;
    // Enough for a piece at any level, so that meshing allocates nothing here.
    std::array<std::byte, 20480> stack;
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
    std::pmr::vector<double> places(&memory);
    places.reserve(stride + depth + 2);
    for (std::int32_t x = wide.min.x; x < wide.max.x; ++x) places.push_back(metres_at(0, x));
    for (std::int32_t z = wide.min.z; z < wide.max.z; ++z) places.push_back(metres_at(2, z));
    std::pmr::vector<float> metres(stride * (depth + 2) + chunk_side, &memory);
    heights_->sample(std::span(places).first(stride), std::span(places).subspan(stride),
                     std::span(metres).first(stride * (depth + 2)));

    std::pmr::vector<float> heights(width * depth + chunk_side, &memory);
    std::pmr::vector<float> factors(heights.size(), &memory);
    measure_columns({metres.data(), width, depth, static_cast<float>(1 / gauge_.voxel_size),
                     static_cast<float>(gauge_.centre.y)},
                    heights.data(), factors.data());
    fill_columns(heights.data(), factors.data(), dressing_.strata(), out);
    if (dressing_.is_coarse()) paint_slopes(metres.data(), heights.data(), out);
    if (dressing_.has_coats()) add_coats(heights.data(), factors.data(), out);
}

// All strata lie within one coarse voxel. Beside a column that is lower by more than that, the fill
// would show in blotches. `metres` has one more column on each side than the box.
void TerrainBase::paint_slopes(const float* metres, const float* heights,
                               const GridView& out) const {
    const VoxelBox& box = out.box;
    const std::ptrdiff_t stride = box.size().x + 2;
    const auto voxels_per_metre = static_cast<float>(1 / gauge_.voxel_size);
    for (std::int32_t z = box.min.z; z < box.max.z; ++z) {
        const float* at = metres + (z - box.min.z + 1) * stride + 1;
        for (std::int32_t x = box.min.x; x < box.max.x; ++x, ++at, ++heights) {
            const float lowest = std::min({at[-1], at[1], at[-stride], at[stride]});
            const float drop = (*at - lowest) * voxels_per_metre;
            if (drop <= Strata::min_depth) continue;
            const std::uint8_t material = dressing_.on_slope(drop);
            const std::int32_t first = std::max(box.min.y, floor_to_grid(*heights - drop));
            const std::int32_t end = std::min(box.max.y, floor_to_grid(*heights) + 1);
            for (std::int32_t y = first; y < end; ++y) {
                const std::size_t i = box.index({x, y, z});
                if (out.material[i] != 0) out.paint(i, material);
            }
        }
    }
}

void TerrainBase::add_coats(const float* heights, const float* rises, const GridView& out) const {
    const VoxelBox& box = out.box;
    const std::vector<Shares> mapped = dressing_.mapped(gauge_.along(0, box), gauge_.along(2, box));
    std::size_t column = 0;
    for (std::int32_t z = box.min.z; z < box.max.z; ++z) {
        for (std::int32_t x = box.min.x; x < box.max.x; ++x, ++column) {
            const float top = heights[column];
            const SurfaceLayer coat =
                dressing_.coat(mapped.empty() ? nullptr : &mapped[column],
                               (top - gauge_.centre.y) * gauge_.voxel_size, rises[column]);
            if (coat.material == 0) continue;
            const std::int32_t first = floor_to_grid(top - coat.depth / rises[column] + 0.5F);
            const std::int32_t end = std::min(box.max.y, floor_to_grid(top) + 1);
            for (std::int32_t y = std::max(box.min.y, first); y < end; ++y) {
                const std::size_t i = box.index({x, y, z});
                if (out.material[i] != 0) out.paint(i, coat.material, coat.blend);
            }
        }
    }
}

}  // namespace karst::detail
