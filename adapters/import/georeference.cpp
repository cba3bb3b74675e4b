#include "georeference.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "files.hpp"
#include "text_cursor.hpp"

// A scale decides voxels, so it must not depend on the last bits of the C library's functions or of
// PROJ's. What comes from those is rounded.
namespace karst::formats {
namespace {

using Spacing = std::array<double, 2>;

constexpr double degree = std::numbers::pi / 180;

struct Ellipsoid {
    /// Those of the Earth differ too little to matter, and all count as WGS 84.
    explicit Ellipsoid(OGRSpatialReferenceH system) {
        const double own = system != nullptr ? gdal().OSRGetSemiMajor(system, nullptr) : radius;
        if (std::abs(own / radius - 1) < 1e-3) return;
        const double inverse = gdal().OSRGetInvFlattening(system, nullptr);
        radius = own;
        flattening = inverse > 1 ? 1 / inverse : 0;
    }

    double eccentricity_squared() const { return flattening * (2 - flattening); }

    /// The metres in a degree eastward, and northward.
    Spacing degree_at(double north) const {
        if (!(std::abs(north) < 90)) return {};
        const Vec3 up = Rotation::about({0, 0, 1}, north) * Vec3{1, 0, 0};
        const double bulge = 1 - eccentricity_squared() * up.y * up.y;
        const double metres = radius / std::sqrt(bulge) * std::numbers::pi / 180;
        return {metres * up.x, metres * (1 - eccentricity_squared()) / bulge};
    }

    /// In metres from its centre.
    Vec3 point_at(double east, double north) const {
        const Vec3 up = Rotation::about({0, 0, 1}, north) * Vec3{1, 0, 0};
        const double normal = radius / std::sqrt(1 - eccentricity_squared() * up.y * up.y);
        return Rotation::about({0, 1, 0}, east) *
               Vec3{normal * up.x, normal * (1 - eccentricity_squared()) * up.y, 0};
    }

    double radius = 6378137, flattening = 1 / 298.257223563;
};

double to_five_digits(double value) {
    if (!(value > 1e-9 && value < 1e9)) return 0;
    double scale = 1;
    while (value * scale < 1e4) scale *= 10;
    return std::round(value * scale) / scale;
}

double degrees_in_unit(OGRSpatialReferenceH system) {
    return system != nullptr ? to_five_digits(gdal().OSRGetAngularUnits(system, nullptr) / degree)
                             : 1;
}

/// To the next column and row, in metres. None if the projection cannot be undone there.
std::optional<std::array<Vec3, 2>> ground_steps(const Georeference& map, Vec3 at) {
    const std::unique_ptr<void, decltype(gdal().OSRRelease)> globe(
        gdal().OSRCloneGeogCS(map.system), gdal().OSRRelease);
    if (!globe) return {};
    gdal().OSRSetAxisMappingStrategy(globe.get(), OAMS_TRADITIONAL_GIS_ORDER);
    const std::unique_ptr<void, decltype(gdal().OCTDestroyCoordinateTransformation)> unproject(
        gdal().OCTNewCoordinateTransformation(map.system, globe.get()),
        gdal().OCTDestroyCoordinateTransformation);
    std::array xs{at.x, at.x + map.column_step.x, at.x + map.row_step.x};
    std::array ys{at.y, at.y + map.column_step.y, at.y + map.row_step.y};
    if (!unproject || gdal().OCTTransform(unproject.get(), 3, xs.data(), ys.data(), nullptr) == 0 ||
        !std::isfinite(xs[0] + xs[1] + xs[2] + ys[0] + ys[1] + ys[2]))
        return {};
    const Ellipsoid planet(map.system);
    const double unit = degrees_in_unit(globe.get());
    const auto point = [&](int i) { return planet.point_at(xs[i] * unit, ys[i] * unit); };
    return std::array{point(1) - point(0), point(2) - point(0)};
}

/// ESRI grids often come without their system. One in metres that is so fine starts at its origin.
bool has_degrees(const Georeference& map) {
    if (map.system != nullptr) return gdal().OSRIsGeographic(map.system) != 0;
    return length(map.column_step) < 0.009 && std::abs(map.first.x) <= 360 &&
           std::abs(map.first.y) <= 90 && length(map.first) > 10;
}

Spacing spacing_at(const Georeference& map, Vec3 at) {
    if (map.is_in_degrees) {
        const double unit = degrees_in_unit(map.system);
        const auto [east, north] = Ellipsoid(map.system).degree_at(at.y * unit);
        const auto metres_of = [&, east = east, north = north](Vec3 step) {
            return length({step.x * east, step.y * north, 0}) * unit;
        };
        return {metres_of(map.column_step), metres_of(map.row_step)};
    }
    const double unit = map.system != nullptr ? gdal().OSRGetLinearUnits(map.system, nullptr) : 1;
    const Spacing stated{length(map.column_step) * unit, length(map.row_step) * unit};
    if (map.system == nullptr || gdal().OSRIsProjected(map.system) == 0) return stated;
    const auto steps = ground_steps(map, at);
    if (!steps) return stated;
    const Spacing ground{to_five_digits(length((*steps)[0])), to_five_digits(length((*steps)[1]))};
    // A map that is made for its place, such as one in UTM, keeps its round numbers.
    const auto is_true = [&](int i) { return std::abs(ground[i] / stated[i] - 1) < 0.002; };
    return is_true(0) && is_true(1) ? stated : ground;
}

double height_unit_of(GDALDatasetH dataset, OGRSpatialReferenceH system) {
    if (system != nullptr && gdal().OSRIsCompound(system) != 0)
        return gdal().OSRGetTargetLinearUnits(system, "VERT_CS", nullptr);
    const std::string unit =
        lower_case(gdal().GDALGetRasterUnitType(gdal().GDALGetRasterBand(dataset, 1)));
    const auto has = [&](const char* part) { return unit.find(part) != std::string::npos; };
    if (has("ft") || has("foot") || has("feet")) return has("us") ? 1200.0 / 3937 : 0.3048;
    for (const auto& [letters, word, metres] : {std::tuple("km", "kilo", 1000.0),
                                                {"dm", "deci", 0.1},
                                                {"cm", "centi", 0.01},
                                                {"mm", "milli", 0.001}}) {
        if (unit == letters || unit.starts_with(word)) return metres;
    }
    return 1;
}

}  // namespace

std::optional<Georeference> Georeference::of(GDALDatasetH dataset) {
    std::array<double, 6> matrix{};
    if (gdal().GDALGetGeoTransform(dataset, matrix.data()) != CE_None) return {};
    const Vec3 column{matrix[1], matrix[4], 0}, row{matrix[2], matrix[5], 0};
    OGRSpatialReferenceH system = gdal().GDALGetSpatialRef(dataset);
    Georeference map{Vec3{matrix[0], matrix[3], 0} + (column + row) / 2, column, row, system,
                     height_unit_of(dataset, system)};
    map.is_in_degrees = has_degrees(map);
    return map;
}

std::optional<Georeference> Georeference::of_tile(std::string_view name, int side) {
    const std::string text = lower_case(std::string(name));
    for (std::string_view rest = text; rest.size() >= 7; rest.remove_prefix(1)) {
        const std::optional<unsigned> degrees = to_number<unsigned>(rest.substr(1, 2));
        if (!degrees || (rest[0] != 'n' && rest[0] != 's') || (rest[3] != 'e' && rest[3] != 'w') ||
            !to_number<unsigned>(rest.substr(4, 3)))
            continue;
        const double step = 1.0 / (side - 1), north = (rest[0] == 's' ? -1.0 : 1.0) * *degrees + 1;
        return Georeference{{0, north, 0}, {step, 0, 0}, {0, -step, 0}, nullptr, 1, true};
    }
    return {};
}

std::optional<std::array<std::int64_t, 2>> Georeference::place_of(const Georeference& other) const {
    const auto is_alike = [](Vec3 a, Vec3 b) { return length(a - b) <= 1e-6 * length(a); };
    constexpr std::array<const char*, 3> in_any_axis_order = {
        "IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
        "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
    const bool is_same_system =
        system != nullptr && other.system != nullptr
            ? gdal().OSRIsSameEx(system, other.system, in_any_axis_order.data()) != 0
            : system == other.system;
    if (!is_same_system || height_unit != other.height_unit ||
        !is_alike(column_step, other.column_step) || !is_alike(row_step, other.row_step))
        return {};
    const double area = cross(column_step, row_step).z;
    const double column = cross(other.first - first, row_step).z / area;
    const double row = cross(column_step, other.first - first).z / area;
    const auto is_whole = [](double n) {
        return std::abs(n) < 1e9 && std::abs(n - std::round(n)) < 0.05;
    };
    if (!is_whole(column) || !is_whole(row)) return {};
    return std::array<std::int64_t, 2>{std::llround(column), std::llround(row)};
}

bool Georeference::is_sheared_at(double column, double row) const {
    constexpr double sine_of_five_degrees = 0.087;
    if (system == nullptr || gdal().OSRIsProjected(system) == 0) return false;
    const auto steps = ground_steps(*this, first + column_step * column + row_step * row);
    return steps &&
           std::abs(dot(normalized((*steps)[0]), normalized((*steps)[1]))) > sine_of_five_degrees;
}

std::optional<TrueScale> Georeference::scale_at(double column, double row) const {
    const Spacing spacing = spacing_at(*this, first + column_step * column + row_step * row);
    const auto is_length = [](double metres) { return metres > 0 && metres <= max_coordinate; };
    if (!is_length(spacing[0]) || !is_length(spacing[1]) || !is_length(height_unit)) return {};
    const Vec3 east = runs_west() ? -column_step : column_step;
    const double turn = std::round(std::atan2(east.y, east.x) / degree * 1e4) / 1e4;
    return TrueScale{spacing[0], spacing[1], height_unit, turn == 0 ? 0 : turn};
}

}  // namespace karst::formats
