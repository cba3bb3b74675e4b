#include "ground/height_lattice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace karst::detail {
namespace {

/// In samples. Those this near to an edge are on it, so that none falls between two triangles.
constexpr double lattice_slack = 1e-6;

/// The first of `count` samples in a span, and the one after its last.
std::pair<int, int> samples_in(double least, double most, int count) {
    return {static_cast<int>(std::clamp<double>(std::ceil(least - lattice_slack), 0, count)),
            static_cast<int>(std::clamp<double>(std::floor(most + lattice_slack) + 1, 0, count))};
}

/// The point of a line where `axis` is nearest to `value`; its higher end if that is everywhere.
Vec3 point_on(Vec3 from, Vec3 to, double Vec3::* axis, double value) {
    const double run = to.*axis - from.*axis;
    if (std::abs(run) <= lattice_slack) return from.y > to.y ? from : to;
    return from + (to - from) * std::clamp((value - from.*axis) / run, 0.0, 1.0);
}

}  // namespace

HeightLattice::HeightLattice(WorldPos corner, int voxels_x, int voxels_z, double voxel_size)
    : corner_{corner.x, 0, corner.z},
      step_(voxel_size / 2),
      map_{2 * voxels_x + 1, 2 * voxels_z + 1} {
    map_.samples.assign(static_cast<std::size_t>(columns()) * rows(),
                        std::numeric_limits<float>::quiet_NaN());
}

void HeightLattice::raise(int column, int row, double height) {
    if (!datum_) datum_ = height;
    float& sample = map_.samples[row * map_.columns + column];
    sample = std::fmax(sample, static_cast<float>(height - *datum_));
}

std::int64_t HeightLattice::raise(std::array<Vec3, 3> triangle) {
    for (Vec3& point : triangle) {
        point = {(point.x - corner_.x) / step_, point.y, (point.z - corner_.z) / step_};
    }
    std::ranges::sort(triangle, {},
                      [](Vec3 point) { return std::array{point.z, point.x, point.y}; });
    const auto [first, middle, last] = triangle;
    if (last.z - first.z <= lattice_slack) return 0;  // It is a wall along X, which has no top.
    std::int64_t visited = 0;
    const auto [first_row, end_row] = samples_in(first.z, last.z, rows());
    for (int row = first_row; row < end_row; ++row) {
        const bool before_middle = last.z - middle.z <= lattice_slack ||
                                   (row < middle.z && middle.z - first.z > lattice_slack);
        const Vec3 a = point_on(first, last, &Vec3::z, row);
        const Vec3 b = point_on(before_middle ? first : last, middle, &Vec3::z, row);
        const auto [begin, end] = samples_in(std::min(a.x, b.x), std::max(a.x, b.x), columns());
        for (int column = begin; column < end; ++column) {
            raise(column, row, point_on(a, b, &Vec3::x, column).y);
        }
        visited += 1 + end - begin;
    }
    return visited;
}

double HeightLattice::error() const {
    // Centres are the odd samples. A miss beside a hole is not a number, and so is passed over.
    float miss = 0;
    float steepest = 0;
    for (int row = 1; row + 1 < rows(); ++row) {
        for (int column = 1; column + 1 < columns(); ++column) {
            const int left = (column - 1) | 1;
            const int right = column | 1;
            const int upper = (row - 1) | 1;
            const int lower = row | 1;
            const float mean =
                (at(left, upper) + at(right, upper) + at(left, lower) + at(right, lower)) / 4;
            miss = std::fmax(miss, std::abs(mean - at(column, row)));
            steepest = std::fmax(steepest, std::abs(at(left, upper) - at(right, lower)));
        }
    }
    // A crease is missed by up to twice as much as it is half way between two centres. Distances
    // are rounded too, across the slope.
    return 2 * miss + (2 * step_ + steepest) / 128;
}

}  // namespace karst::detail
