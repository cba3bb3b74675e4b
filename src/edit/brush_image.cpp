#include "edit/brush_image.hpp"

#include "core/maths.hpp"

namespace karst::detail {
namespace {

/// Between the samples of a grid, at a place that is first clamped to it.
template <class Sample>
float bilinear(int columns, int rows, double column, double row, Sample&& sample) {
    column = std::clamp(column, 0.0, columns - 1.0);
    row = std::clamp(row, 0.0, rows - 1.0);
    const int x = std::min(static_cast<int>(column), columns - 2);
    const int z = std::min(static_cast<int>(row), rows - 2);
    const auto along = [&](int at) {
        const std::size_t i = static_cast<std::size_t>(at) * columns + x;
        return sample(i) + (sample(i + 1) - sample(i)) * static_cast<float>(column - x);
    };
    return along(z) + (along(z + 1) - along(z)) * static_cast<float>(row - z);
}

/// The mean of a square of the image, which is `width` samples wide.
float mean_around(const Heightmap& image, double column, double row, double width) {
    const int taps = static_cast<int>(std::clamp(std::ceil(width), 1.0, 4.0));
    float sum = 0;
    for (int z = 0; z < taps; ++z) {
        for (int x = 0; x < taps; ++x) {
            sum += bilinear(image.columns, image.rows, column + ((x + 0.5) / taps - 0.5) * width,
                            row + ((z + 0.5) / taps - 0.5) * width,
                            [&](std::size_t i) { return std::max(image.samples[i], 0.0F); }) /
                   static_cast<float>(taps * taps);
        }
    }
    return sum;
}

}  // namespace

BrushImage::BrushImage(const Heightmap& image, double radius, double falloff, Vec3 across,
                       Vec3 down)
    : side(2 * static_cast<int>(std::clamp(std::ceil(radius), 4.0, 512.0)) + 1),
      weights(static_cast<std::size_t>(side) * side) {
    const int middle = side / 2;
    per_column = across * (middle / radius);
    per_row = down * (middle / radius);
    const double longest = std::max(image.columns, image.rows) - 1;
    const double samples_apart = longest / (side - 1);
    // An edge sharper than a voxel would show the grid.
    const auto fades = [&](int samples) {
        const double half = middle * (samples - 1) / longest;
        std::vector<float> shares(static_cast<std::size_t>(side));
        for (int n = 0; n < side; ++n) {
            const double t = (half - std::abs(n - middle)) / std::max(half * falloff, 1.0);
            shares[n] =
                static_cast<float>(t <= 0 ? 0 : (1 - cos_degrees(180 * std::min(t, 1.0))) / 2);
        }
        return shares;
    };
    const std::vector<float> column_fades = fades(image.columns);
    const std::vector<float> row_fades = fades(image.rows);
    const float whole = std::ranges::max(image.samples);
    for (int z = 0; z < side && whole > 0; ++z) {
        for (int x = 0; x < side; ++x) {
            const float mean =
                mean_around(image, (image.columns - 1) / 2.0 + (x - middle) * samples_apart,
                            (image.rows - 1) / 2.0 + (z - middle) * samples_apart, samples_apart);
            weights[static_cast<std::size_t>(z) * side + x] =
                std::min(mean / whole, 1.0F) * column_fades[x] * row_fades[z];
        }
    }
}

float BrushImage::weight_at(Vec3 offset) const {
    const double middle = (side - 1) / 2.0;
    return bilinear(side, side, dot(offset, per_column) + middle, dot(offset, per_row) + middle,
                    [&](std::size_t i) { return weights[i]; });
}

}  // namespace karst::detail
