#include "geotiff_tags.hpp"

#include <cstdint>
#include <span>

#include "text_cursor.hpp"

// The numbers are those of the OGC's GeoTIFF standard, of the EPSG's registry and of GDAL.
namespace karst::formats {
namespace {

enum class Tag : std::uint32_t {
    pixel_scale = 33550,
    tie_points = 33922,
    transformation = 34264,
    keys = 34735,
    key_doubles = 34736,
    no_data = 42113
};

enum class Key : std::uint16_t {
    model = 1024,
    raster = 1025,
    radius = 2057,
    inverse_flattening = 2059,
    projection = 3072,
    linear_unit = 3076,
    height_unit = 4099
};

constexpr int geographic_model = 2;
constexpr int pixel_is_point = 2;
constexpr int web_mercator = 3857;

/// libtiff knows none of these tags, so how it hands one over depends on the file, and on any
/// other library in the program that has told it of them.
template <class T>
std::span<const T> values_of(TIFF* tiff, Tag tag, TIFFDataType type) {
    const auto number = static_cast<std::uint32_t>(tag);
    const TIFFField* field = TIFFFindField(tiff, number, TIFF_ANY);
    if (field == nullptr || TIFFFieldDataType(field) != type) return {};
    const T* values = nullptr;
    const auto counted = [&](auto count) -> std::span<const T> {
        if (TIFFGetField(tiff, number, &count, &values) != 1 || values == nullptr) return {};
        return {values, count};
    };
    if (TIFFFieldPassCount(field) != 0) {
        return TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? counted(std::uint32_t{})
                                                           : counted(std::uint16_t{});
    }
    if constexpr (std::is_same_v<T, char>) {
        if (TIFFGetField(tiff, number, &values) == 1) return std::string_view(values);
    }
    return {};
}

std::optional<double> value_of(TIFF* tiff, Key key) {
    const auto keys = values_of<std::uint16_t>(tiff, Tag::keys, TIFF_SHORT);
    const auto doubles = values_of<double>(tiff, Tag::key_doubles, TIFF_DOUBLE);
    // After a header, each key has its number, the tag that holds it, a count and a value or index.
    for (std::size_t at = 4; at + 4 <= keys.size(); at += 4) {
        if (Key{keys[at]} != key) continue;
        const std::uint16_t value = keys[at + 3];
        if (keys[at + 1] == 0) return value;
        if (Tag{keys[at + 1]} == Tag::key_doubles && value < doubles.size()) return doubles[value];
    }
    return std::nullopt;
}

double metres_in(std::optional<double> unit) {
    constexpr int foot = 9002;
    constexpr int survey_foot = 9003;
    if (unit == foot) return 0.3048;
    return unit == survey_foot ? 1200.0 / 3937 : 1;
}

/// The steps, and the northing of the raster's origin, in the file's units.
std::optional<Georeference> placement_of(TIFF* tiff) {
    const auto scale = values_of<double>(tiff, Tag::pixel_scale, TIFF_DOUBLE);
    const auto tie = values_of<double>(tiff, Tag::tie_points, TIFF_DOUBLE);
    if (scale.size() >= 2 && tie.size() >= 6) {
        return Georeference{
            .column_step = scale[0], .row_step = scale[1], .first_row = tie[4] + tie[1] * scale[1]};
    }
    const auto matrix = values_of<double>(tiff, Tag::transformation, TIFF_DOUBLE);
    if (matrix.size() != 16) return std::nullopt;
    return Georeference{.column_step = length({matrix[0], matrix[4], 0}),
                        .row_step = std::copysign(length({matrix[1], matrix[5], 0}), -matrix[5]),
                        .first_row = matrix[7]};
}

}  // namespace

std::optional<Georeference> survey_of(TIFF* tiff) {
    std::optional<Georeference> survey = placement_of(tiff);
    if (!survey) return std::nullopt;
    if (value_of(tiff, Key::raster) != pixel_is_point) survey->first_row -= survey->row_step / 2;
    survey->height_unit = metres_in(value_of(tiff, Key::height_unit));
    if (value_of(tiff, Key::model) == geographic_model) {
        survey->grid = Georeference::Grid::degrees;
        if (const std::optional<double> radius = value_of(tiff, Key::radius)) {
            const double inverse = value_of(tiff, Key::inverse_flattening).value_or(0);
            survey->radius = *radius;
            survey->flattening = inverse > 1 ? 1 / inverse : 0;
        }
    } else if (value_of(tiff, Key::projection) == web_mercator) {
        survey->grid = Georeference::Grid::web_mercator;
    } else {
        const double unit = metres_in(value_of(tiff, Key::linear_unit));
        survey->column_step *= unit;
        survey->row_step *= unit;
    }
    return survey;
}

std::optional<double> no_data_of(TIFF* tiff) {
    const auto letters = values_of<char>(tiff, Tag::no_data, TIFF_ASCII);
    std::string_view text(letters.data(), letters.size());
    text = text.substr(0, text.find('\0'));
    return to_number<double>(take_word(text));
}

}  // namespace karst::formats
