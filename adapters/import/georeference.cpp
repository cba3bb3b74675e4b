#include "georeference.hpp"

#include <cmath>
#include <numbers>

// A scale decides voxels, so none of this uses the C library's functions, whose last bits vary.
namespace karst::formats {
namespace {

double hyperbolic_cosine(double x) {
    double sum = 1;
    double term = 1;
    for (int n = 2; n <= 40; n += 2) {
        term *= x * x / (n * (n - 1));
        sum += term;
    }
    return sum;
}

/// The metres in one unit of the grid.
TrueScale unit_at(const Georeference& survey, double north) {
    if (survey.grid == Georeference::Grid::metres) return {1, 1};
    if (survey.grid == Georeference::Grid::web_mercator) {
        const double shrink = 1 / hyperbolic_cosine(north / survey.radius);
        return {shrink, shrink};
    }
    if (!(std::abs(north) < 90)) return {0, 0};
    const Vec3 up = Rotation::about({0, 0, 1}, north) * Vec3{1, 0, 0};
    const double eccentricity_squared = survey.flattening * (2 - survey.flattening);
    const double bulge = 1 - eccentricity_squared * up.y * up.y;
    const double degree = survey.radius / std::sqrt(bulge) * std::numbers::pi / 180;
    return {degree * up.x, degree * (1 - eccentricity_squared) / bulge};
}

}  // namespace

std::optional<TrueScale> scale_at(const Georeference& survey, double row) {
    const TrueScale unit = unit_at(survey, survey.first_row - row * survey.row_step);
    const TrueScale scale{unit.column * std::abs(survey.column_step),
                          unit.row * std::abs(survey.row_step), survey.height_unit};
    const auto is_length = [](double metres) { return metres > 0 && metres <= max_coordinate; };
    if (!is_length(scale.column) || !is_length(scale.row)) return std::nullopt;
    return scale;
}

}  // namespace karst::formats
