#include "ground/terrain_base.hpp"

#include <memory_resource>

namespace karst::detail {

TerrainBase::TerrainBase(const Sides& sides, Vec3 centre, double voxel_size,
                         std::shared_ptr<const Heights> heights, Strata strata)
    : Base(sides),
      voxel_size_(voxel_size),
      centre_(centre),
      heights_(std::move(heights)),
      strata_(std::move(strata)) {}

std::shared_ptr<const Base> TerrainBase::coarser(int level) const {
    const int scale = 1 << level;
    Strata strata = strata_;
    for (Strata::Stratum& layer : strata.layers) {
        layer.depth = std::max(Strata::least_depth, layer.depth / static_cast<float>(scale));
    }
    // Where the ground is thinner than a voxel it would have holes, so the bottom moves down.
    const Area whole{metres_at(0, bounds().min.x), metres_at(2, bounds().min.z),
                     metres_at(0, bounds().max.x), metres_at(2, bounds().max.z)};
    const double lowest =
        std::max(heights_->range(whole).least / voxel_size_ + centre_.y, sides().min.y);
    Sides cut = sides().coarser(level);
    cut.min.y = std::min(cut.min.y, std::ceil(lowest / scale - 1.6) + 0.25);
    return std::make_shared<TerrainBase>(cut, centre_ / scale, voxel_size_ * scale, heights_,
                                         std::move(strata));
}

double TerrainBase::metres_at(int axis, std::int32_t voxel) const {
    return (voxel + 0.5 - parts(centre_)[axis]) * voxel_size_;
}

Side TerrainBase::unbounded_side(const VoxelBox& box) const {
    const HeightRange range =
        heights_->range({metres_at(0, box.min.x), metres_at(2, box.min.z),
                         metres_at(0, box.max.x - 1), metres_at(2, box.max.z - 1)});
    const double rounding =
        0.01 * voxel_size_ + 1e-5 * (std::abs(range.least) + std::abs(range.most));
    if (metres_at(1, box.min.y) > range.most + rounding) return Side::air;
    if (metres_at(1, box.max.y - 1) < range.least - rounding) return Side::rock;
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
    measure_columns({metres.data(), width, depth, static_cast<float>(1 / voxel_size_),
                     static_cast<float>(centre_.y)},
                    heights.data(), factors.data());
    fill_columns(heights.data(), factors.data(), strata_, out);
}

}  // namespace karst::detail
