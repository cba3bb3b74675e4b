#include "ground/density_grid.hpp"

#include "formula/arithmetic.hpp"
#include "formula/evaluate.hpp"
#include "ground/density_rows.hpp"

namespace karst::detail {
namespace {

Side side_within(Interval density) {
    if (density.least >= 0) return Side::air;
    return density.most < 0 ? Side::rock : Side::either;
}

}  // namespace

Side side_by_bounds(const formula::Program& density, const LevelScale& gauge, const VoxelBox& box) {
    return side_within(formula::bounds_of(density, region_of(gauge, box)));
}

DensityGrid::DensityGrid(const formula::Program& density, const LevelScale& gauge,
                         const VoxelBox& box, int headroom)
    : box_(box),
      wide_{box.min - band, box.max + VoxelPos{band, headroom, band}},
      width_(wide_.size().x),
      height_(wide_.size().y),
      inside_((std::uint64_t{1} << box.size().x) - 1),
      sides_(height_),
      places_(height_, -1),
      rock_(height_ * wide_.size().z) {
    Interval bounds;
    const formula::Program local = formula::pruned(density, region_of(gauge, wide_), &bounds);
    const Side side = side_within(bounds);
    if (side == Side::rock) std::ranges::fill(rock_, ~std::uint64_t{0});
    if (side == Side::either) work_out(split_off_columns(local), gauge);
}

void DensityGrid::work_out(const formula::SplitProgram& density, const LevelScale& gauge) {
    const std::vector<double> xs = gauge.along(0, wide_);
    const std::vector<double> zs = gauge.along(2, wide_);
    const std::size_t area = xs.size() * zs.size();
    std::vector<Interval> ranges(density.columns.results().size());
    Buffer<float> columns(ranges.size() * area);
    constexpr double any_height = 0;
    evaluate(density.columns, {xs, {&any_height, 1}, zs}, columns.data());
    for (std::size_t i = 0; i < ranges.size(); ++i)
        ranges[i] = find_range({columns.data() + i * area, area});
    find_sides(density.rest, gauge, ranges, wide_.min.y, wide_.max.y);

    const std::vector<double> ys = choose_heights(gauge);
    slice_ = width_ * std::ssize(ys);
    const std::size_t count = area * ys.size();
    memory_ = Buffer<float>(count + formula::max_lanes);
    values_ = memory_.data();
    std::fill_n(values_ + count, formula::max_lanes, 0.0F);
    evaluate(density.rest, {.xs = xs, .ys = ys, .zs = zs, .columns = columns.data()}, values_);
    std::vector<std::uint64_t> signs(ys.size() * zs.size());
    find_rock(values_, width_, signs);
    for (std::ptrdiff_t y = 0; y < height_; ++y) {
        if (places_[y] < 0 && sides_[y] != Side::rock) continue;
        for (std::size_t z = 0; z < zs.size(); ++z)
            rock_[z * height_ + y] =
                places_[y] < 0 ? ~std::uint64_t{0} : signs[z * ys.size() + places_[y]];
    }
}

void DensityGrid::find_sides(const formula::Program& density, const LevelScale& gauge,
                             std::span<const Interval> columns, std::int32_t from,
                             std::int32_t to) {
    formula::Region slab =
        region_of(gauge, {{wide_.min.x, from, wide_.min.z}, {wide_.max.x, to, wide_.max.z}});
    slab.columns = columns;
    const Side side = side_within(bounds_of(density, slab));
    if (side != Side::either || to - from <= 4) {
        std::fill_n(sides_.begin() + (from - wide_.min.y), to - from, side);
        return;
    }
    const std::int32_t middle = from + (to - from) / 2;
    find_sides(density, gauge, columns, from, middle);
    find_sides(density, gauge, columns, middle, to);
}

std::vector<double> DensityGrid::choose_heights(const LevelScale& gauge) {
    // A voxel near the surface needs the values of its neighbours.
    constexpr std::ptrdiff_t margin = band + 1;
    std::vector<double> ys;
    ys.reserve(height_);
    for (std::ptrdiff_t y = 0; y < height_; ++y) {
        const auto differs = [&](Side side) { return side == Side::either || side != sides_[y]; };
        if (std::none_of(sides_.begin() + std::max<std::ptrdiff_t>(y - margin, 0),
                         sides_.begin() + std::min(y + margin + 1, height_), differs))
            continue;
        places_[y] = std::ssize(ys);
        ys.push_back(gauge.metres_at(1, wide_.min.y + static_cast<std::int32_t>(y)));
    }
    return ys;
}

void DensityGrid::find_near() {
    static_assert(band == 2);
    const auto along_x = [](std::uint64_t bits) {
        return bits | bits >> 1 | bits >> 2 | bits >> 3 | bits >> 4;
    };
    near_.resize(rock_.size());
    const std::ptrdiff_t step = height_;
    const std::ptrdiff_t slices = wide_.size().z;
    for (std::ptrdiff_t y = band; y < band + box_.size().y; ++y) {
        if (places_[y] < 0) continue;
        // Whether any, and whether all, of five rows one above the other are rock.
        std::array<std::uint64_t, 64> any;
        std::array<std::uint64_t, 64> all;
        for (std::ptrdiff_t z = 0; z < slices; ++z) {
            const std::uint64_t* const rows = &rock_[z * step + y - band];
            any[z] = rows[0] | rows[1] | rows[2] | rows[3] | rows[4];
            all[z] = rows[0] & rows[1] & rows[2] & rows[3] & rows[4];
        }
        for (std::ptrdiff_t z = 0; z + 2 * band < slices; ++z) {
            const std::uint64_t some = any[z] | any[z + 1] | any[z + 2] | any[z + 3] | any[z + 4];
            const std::uint64_t every = all[z] & all[z + 1] & all[z + 2] & all[z + 3] & all[z + 4];
            near_[(z + band) * step + y] = along_x(some) & along_x(~every) & inside_;
        }
    }
}

void DensityGrid::write_distances(Steps* distance) {
    find_near();
    const std::size_t width = box_.size().x;
    const std::size_t count = box_.size().y;
    std::array<DensityRow, max_width> rows;
    for (std::int32_t z = box_.min.z; z < box_.max.z; ++z, distance += width * count) {
        std::uint64_t any_rock = 0;
        for (std::int32_t y = box_.min.y; y < box_.max.y; ++y) {
            const std::uint64_t bits = near(y, z);
            rows[y - box_.min.y] = {bits != 0 ? values_at({box_.min.x, y, z}) : nullptr, bits,
                                    rock(y, z)};
            any_rock |= rock(y, z);
        }
        has_rock_ = has_rock_ || any_rock != 0;
        measure_rows(std::span(rows).first(count), width, width_, slice_, distance);
    }
}

float DensityGrid::rise_at(VoxelPos voxel) const {
    const float* const at = values_at(voxel);
    const float x = at[1] - at[-1];
    const float y = at[width_] - at[-width_];
    const float z = at[slice_] - at[-slice_];
    const float size = std::sqrt(x * x + y * y + z * z);
    return size > 0 ? std::clamp(y / size, -1.0F, 1.0F) : 1;
}

float DensityGrid::way_up(VoxelPos voxel) const {
    const float* const at = values_at(voxel);
    return *at / (*at - at[width_]);
}

}  // namespace karst::detail
