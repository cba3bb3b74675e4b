#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "ground/heights.hpp"
#include "ground/map_axis.hpp"

namespace karst::detail {
namespace {

/// A cubic from `b` to `c` whose slopes are harmonic means of the steps either side. It is smooth,
/// and unlike Catmull-Rom it never leaves the range of the two, so a plateau has no rim.
float interpolate(const std::array<float, 4>& samples, float t) {
    const auto [a, b, c, d] = samples;
    const auto slope = [](float in, float out) {
        return in * out > 0 ? 2 * in * out / (in + out) : 0;
    };
    const float rise = c - b;
    const float from = slope(b - a, rise);
    const float to = slope(rise, d - c);
    return b + t * (from + t * (3 * rise - 2 * from - to + t * (from + to - 2 * rise)));
}

class MappedHeights final : public Heights {
public:
    MappedHeights(std::shared_ptr<const Heightmap> map, double scale, double offset, Vec3 size,
                  const Window& window)
        : map_(std::move(map)),
          scale_(scale),
          offset_(offset),
          window_(window),
          x_{window.whole_columns, size.x},
          z_{window.whole_rows, size.z},
          block_columns_((map_->columns + block_side - 1) / block_side),
          blocks_(static_cast<std::size_t>(block_columns_) * (map_->rows / block_side + 1)) {
        for (int row = 0; row < map_->rows; ++row) {
            for (int column = 0; column < map_->columns; ++column) {
                blocks_[block_of(column, row)].add(at(column, row));
            }
        }
    }

    void sample(std::span<const double> xs, std::span<const double> zs,
                std::span<float> out) const override {
        std::vector<MapAxis::Place> columns;
        for (const double x : xs) columns.push_back(x_.place_of(x));
        // Neighbouring rows of voxels mostly lie between the same rows of the map.
        std::vector<std::array<float, 4>> across(xs.size());
        int across_row = -1;
        auto height = out.begin();
        for (const double z : zs) {
            const MapAxis::Place row = z_.place_of(z);
            for (std::size_t i = 0; i < xs.size(); ++i) {
                if (row.sample != across_row) {
                    across[i] = z_.around(row.sample, [&](int r) { return along(r, columns[i]); });
                }
                *height++ = static_cast<float>(to_metres(interpolate(across[i], row.fraction)));
            }
            across_row = row.sample;
        }
    }

    HeightRange range(const Area& area) const override {
        const int min_column = std::max(x_.place_of(area.min_x).sample - window_.column, 0);
        const int max_column =
            std::min(x_.place_of(area.max_x).sample + 1 - window_.column, map_->columns - 1);
        const int min_row = std::max(z_.place_of(area.min_z).sample - window_.row, 0);
        const int max_row =
            std::min(z_.place_of(area.max_z).sample + 1 - window_.row, map_->rows - 1);
        const bool by_block = max_column - min_column + max_row - min_row > 4 * block_side;
        const int step = by_block ? block_side : 1;
        Extremes found;
        for (int row = min_row / step * step; row <= max_row; row += step) {
            for (int column = min_column / step * step; column <= max_column; column += step) {
                found.add(by_block ? blocks_[block_of(column, row)].least : at(column, row));
                if (by_block) found.add(blocks_[block_of(column, row)].most);
            }
        }
        // Interpolation rounds in the units of the samples, which may be far larger than the
        // heights.
        const double slack = 1e-6 * (std::abs(found.least) + std::abs(found.most));
        const double low = to_metres(found.least - slack);
        const double high = to_metres(found.most + slack);
        return {std::min(low, high), std::max(low, high)};
    }

private:
    static constexpr int block_side = 16;

    struct Extremes {
        float least = std::numeric_limits<float>::max();
        float most = std::numeric_limits<float>::lowest();

        void add(float value) {
            least = std::min(least, value);
            most = std::max(most, value);
        }
    };

    float at(int column, int row) const {
        return map_->samples[static_cast<std::size_t>(row) * map_->columns + column];
    }
    float along(int row, MapAxis::Place x) const {
        const auto value = [&](int column) {
            return at(column - window_.column, row - window_.row);
        };
        return interpolate(x_.around(x.sample, value), x.fraction);
    }
    std::size_t block_of(int column, int row) const {
        return static_cast<std::size_t>(row / block_side) * block_columns_ + column / block_side;
    }
    double to_metres(double sample) const { return offset_ + scale_ * sample; }

    std::shared_ptr<const Heightmap> map_;
    double scale_, offset_;
    Window window_;
    MapAxis x_, z_;
    int block_columns_;
    std::vector<Extremes> blocks_;
};

}  // namespace

std::unique_ptr<Heights> make_mapped_heights(std::shared_ptr<const Heightmap> map, double scale,
                                             double offset, Vec3 size,
                                             std::optional<Window> window) {
    if (!window) window = {0, 0, map->columns, map->rows};
    return std::make_unique<MappedHeights>(std::move(map), scale, offset, size, *window);
}

}  // namespace karst::detail
