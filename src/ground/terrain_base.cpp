#include "ground/terrain_base.hpp"

#include <memory_resource>

namespace karst::detail {

TerrainBase::TerrainBase(const Frame& frame, std::unique_ptr<const Heights> heights, Strata strata)
    : Base(frame.bounds()),
      voxel_size_(frame.voxel_size()),
      centre_(frame.centre()),
      heights_(std::move(heights)),
      strata_(std::move(strata)) {}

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
    std::array<std::byte, 16384> stack;
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
    std::pmr::vector<double> places(&memory);
    places.reserve(stride + depth + 2);
    for (std::int32_t x = wide.min.x; x < wide.max.x; ++x) places.push_back(metres_at(0, x));
    for (std::int32_t z = wide.min.z; z < wide.max.z; ++z) places.push_back(metres_at(2, z));
    std::pmr::vector<float> metres(stride * (depth + 2), &memory);
    heights_->sample(std::span(places).first(stride), std::span(places).subspan(stride), metres);

    std::pmr::vector<float> heights(width * depth + chunk_side, &memory);
    std::pmr::vector<float> factors(heights.size(), &memory);
    const auto per_metre = static_cast<float>(1 / voxel_size_);
    const auto centre = static_cast<float>(centre_.y);
    for (std::size_t z = 0; z < depth; ++z) {
        for (std::size_t x = 0; x < width; ++x) {
            const std::size_t i = (z + 1) * stride + x + 1;
            const float slope_x = (metres[i + 1] - metres[i - 1]) * per_metre / 2;
            const float slope_z = (metres[i + stride] - metres[i - stride]) * per_metre / 2;
            heights[z * width + x] = metres[i] * per_metre + centre;
            factors[z * width + x] = 1 / std::sqrt(1 + slope_x * slope_x + slope_z * slope_z);
        }
    }
    fill_columns(heights.data(), factors.data(), strata_, out);
}

}  // namespace karst::detail
