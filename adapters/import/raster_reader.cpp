#include <algorithm>
#include <bit>
#include <map>

#include "files.hpp"
#include "georeference.hpp"
#include "heightmap_readers.hpp"
#include "raster_files.hpp"

namespace karst::formats {
namespace {

/// What one block may unpack to: the largest map, in floats.
constexpr double max_block_bytes = 4.0 * Heightmap::max_side * Heightmap::max_side;
/// That are decoded to reach a crop, in a format whose rows come only in order.
constexpr double max_passed_samples = 0x1p31;
constexpr int samples_at_once = 1 << 15;

using Channels = std::array<double, 3>;

/// A dataset, and its place among all of them.
struct Tile {
    Raster raster;
    std::int64_t column = 0, row = 0;

    GDALRasterBandH band(int number = 1) const {
        return gdal().GDALGetRasterBand(raster.get(), number);
    }
    std::string name() const {
        return in_quotes(path_of(gdal().GDALGetDescription(raster.get())).filename());
    }
    int columns() const { return gdal().GDALGetRasterXSize(raster.get()); }
    int rows() const { return gdal().GDALGetRasterYSize(raster.get()); }
    std::string_view structure(const char* key) const {
        const char* value = gdal().GDALGetMetadataItem(band(), key, "IMAGE_STRUCTURE");
        return value != nullptr ? value : "";
    }
    int stored_bits() const {
        return gdal().GDALGetDataTypeSizeBits(gdal().GDALGetRasterDataType(band()));
    }
    std::string format() const {
        static const std::map<std::string_view, std::string> names = {{"GTiff", "tiff"},
                                                                      {"PNG", "png"},
                                                                      {"JPEG", "jpeg"},
                                                                      {"AAIGrid", "asc"},
                                                                      {"SRTMHGT", "hgt"}};
        return names.at(gdal().GDALGetDriverShortName(gdal().GDALGetDatasetDriver(raster.get())));
    }
};

/// Tells a picture in grey, or in red alone, from one whose heights need an encoding.
class ColourCount {
public:
    void add(const Channels& colour, double range) {
        const auto [least, most] = std::ranges::minmax(colour);
        if (all_++ == 0) first_ = colour;
        coloured_ += most - least > range / 16 ? 1 : 0;
        is_red_alone_ = is_red_alone_ && colour[1] == first_[1] && colour[2] == first_[2];
    }
    bool clearly_differ() const { return coloured_ > all_ / 100 && !is_red_alone_; }

private:
    std::int64_t all_ = 0, coloured_ = 0;
    Channels first_{};
    bool is_red_alone_ = true;
};

/// Turns the values of one dataset into heights.
class TileReader {
public:
    TileReader(const Tile& tile, bool is_elevation, std::optional<ColourEncoding> encoding)
        : tile_(tile),
          encoding_(encoding),
          // An elevation file's palette only tints it for the eye.
          palette_(is_elevation && !is_encoded() ? nullptr
                                                 : gdal().GDALGetRasterColorTable(tile.band())),
          is_signed_byte_(tile.structure("PIXELTYPE") == "SIGNEDBYTE"),
          scale_(gdal().GDALGetRasterScale(tile.band(), nullptr)),
          offset_(gdal().GDALGetRasterOffset(tile.band(), nullptr)) {
        const bool has_colours =
            gdal().GDALGetRasterCount(tile.raster.get()) >= 3 &&
            gdal().GDALGetRasterColorInterpretation(tile.band()) == GCI_RedBand;
        bands_ = has_colours && encoding != ColourEncoding::red ? 3 : 1;
        int has_no_data = 0;
        const double no_data = gdal().GDALGetRasterNoDataValue(tile.band(), &has_no_data);
        // That of a picture is its transparent colour.
        if (has_no_data != 0 && !is_encoded() && (is_elevation || tile.format() != "png"))
            no_data_ = to_sample(no_data);
    }

    int bits() const {
        if (is_encoded() || palette_ != nullptr) return is_encoded() ? 24 : 8;
        const std::string stated(tile_.structure("NBITS"));
        return stated.empty() ? tile_.stored_bits() : std::stoi(stated);
    }

    /// Into the map of `window`. It leaves what another tile has put where this one has a void.
    Result<> read(const Crop& window, Heightmap& map, const GdalScope& scope) {
        const auto within = [](std::int64_t at, int size) {
            return static_cast<int>(std::clamp<std::int64_t>(at, 0, size));
        };
        const int left = within(window.column - tile_.column, tile_.columns());
        const int width =
            within(window.column - tile_.column + window.columns, tile_.columns()) - left;
        const int bottom = within(window.row - tile_.row + window.rows, tile_.rows());
        const Result<int> block_rows = check(bottom);
        if (!block_rows) return block_rows.error();
        std::vector<double> values;
        for (int top = within(window.row - tile_.row, tile_.rows()); top < bottom && width > 0;) {
            const int rows = std::min(bottom - top, std::max(1, samples_at_once / tile_.columns()));
            values.resize(std::size_t{1} * width * rows * bands_);
            constexpr int value_bytes = sizeof(double);
            if (gdal().GDALDatasetRasterIO(tile_.raster.get(), GF_Read, left, top, width, rows,
                                           values.data(), width, rows, GDT_Float64, bands_, nullptr,
                                           bands_ * value_bytes, 0, value_bytes) != CE_None ||
                scope.has_fault())
                return scope.fault();
            for (double& value : std::span(values).first(is_swapped_ ? values.size() : 0))
                value = std::rotl(static_cast<std::uint16_t>(value), 8);
            mark_absent({left, top, width, rows}, values);
            for (int y = 0; y < rows; ++y) {
                put_row(std::span(values).subspan(std::size_t{1} * y * width * bands_,
                                                  std::size_t{1} * width * bands_),
                        tile_.column + left - window.column, tile_.row + top + y - window.row, map);
            }
            if (top / *block_rows != (top + rows) / *block_rows) drop_blocks();
            top += rows;
        }
        drop_blocks();
        if (encoding_ || !colours_.clearly_differ()) return {};
        return Error{ErrorCode::incompatible,
                     "its colours are not grey; say how they hold heights with encoding = "
                     "\"terrain-rgb\", \"terrarium\" or \"red\""};
    }

private:
    bool is_encoded() const {
        return encoding_.value_or(ColourEncoding::red) != ColourEncoding::red;
    }

    /// Gives the rows of a block.
    Result<int> check(int bottom) const {
        if (is_encoded() && palette_ == nullptr && (bands_ != 3 || tile_.stored_bits() != 8))
            return Error{.message = "that encoding is for red, green and blue of 8 bits each"};
        int columns = 0, rows = 0;
        gdal().GDALGetBlockSize(tile_.band(), &columns, &rows);
        if (1.0 * columns * rows * tile_.stored_bits() / 8 *
                gdal().GDALGetRasterCount(tile_.raster.get()) >
            max_block_bytes)
            return Error{ErrorCode::too_large,
                         "a tile or a strip of it is past the limit of 1 GiB"};
        if (tile_.format() != "tiff" && 1.0 * bottom * tile_.columns() > max_passed_samples)
            return Error{ErrorCode::too_large,
                         "the crop lies past its first 2³¹ samples; save it as a tiled TIFF"};
        return std::max(rows, 1);
    }

    /// GDAL reads zeros for the blocks that a sparse TIFF leaves out.
    void mark_absent(const Crop& part, std::span<double> values) const {
        const auto lacks_any = [&](int column, int row, int columns, int rows) {
            return (gdal().GDALGetDataCoverageStatus(tile_.band(), column, row, columns, rows,
                                                     GDAL_DATA_COVERAGE_STATUS_EMPTY, nullptr) &
                    GDAL_DATA_COVERAGE_STATUS_EMPTY) != 0;
        };
        if (!lacks_any(part.column, part.row, part.columns, part.rows)) return;
        bool is_absent = false;
        for (int i = 0; i < part.columns * part.rows; ++i) {
            const int column = part.column + i % part.columns;
            // A tile's width is a multiple of 16.
            if (column == part.column || column % 16 == 0)
                is_absent = lacks_any(column, part.row + i / part.columns, 1, 1);
            if (is_absent) values[std::size_t{1} * i * bands_] = void_sample;
        }
    }

    // GDAL's cache would keep up to a twentieth of the machine's memory.
    void drop_blocks() const {
        for (int number = 1; number <= gdal().GDALGetRasterCount(tile_.raster.get()); ++number)
            gdal().GDALFlushRasterCache(tile_.band(number));
    }

    void put_row(std::span<const double> values, std::int64_t column, std::int64_t row,
                 Heightmap& map) {
        const auto end = static_cast<std::size_t>((row + 1) * map.columns);
        map.samples.resize(std::max(map.samples.size(), end), void_sample);
        float* sample = &map.samples[row * map.columns + column];
        if (bands_ == 1 && palette_ == nullptr && !is_signed_byte_ && scale_ == 1 && offset_ == 0) {
            const float no_data = no_data_;
            for (std::size_t i = 0; i < values.size(); ++i) {
                const float height = to_sample(values[i]);
                if (!std::isnan(height) && height != no_data) sample[i] = height + 0.0F;
            }
            return;
        }
        for (std::size_t i = 0; i < values.size(); i += bands_, ++sample) {
            if (const float height = height_of(&values[i]); !std::isnan(height)) *sample = height;
        }
    }

    float height_of(const double* values) {
        double value = is_signed_byte_ && values[0] > INT8_MAX ? values[0] - 256 : values[0];
        if (std::isnan(to_sample(value)) || to_sample(value) == no_data_) return void_sample;
        if (palette_ != nullptr) {
            const GDALColorEntry* entry =
                gdal().GDALGetColorEntry(palette_, static_cast<int>(std::clamp(value, -1.0, 1e6)));
            if (entry == nullptr) return void_sample;
            value = decoded({1.0 * entry->c1, 1.0 * entry->c2, 1.0 * entry->c3});
        } else if (bands_ == 3) {
            const Channels colour{value, values[1], values[2]};
            colours_.add(colour, range_);
            value = decoded(colour);
        }
        return to_sample(value * scale_ + offset_);
    }

    double decoded(const Channels& colour) const {
        const auto [red, green, blue] = colour;
        if (!is_encoded()) return red;
        return encoding_ == ColourEncoding::terrarium
                   ? 256 * red + green + blue / 256 - 32768
                   : (65536 * red + 256 * green + blue) / 10 - 10000;
    }

    const Tile& tile_;
    std::optional<ColourEncoding> encoding_;
    GDALColorTableH palette_;
    bool is_signed_byte_;
    double scale_, offset_;
    double range_ = tile_.stored_bits() == 8    ? UINT8_MAX
                    : tile_.stored_bits() == 16 ? UINT16_MAX
                                                : 1;
    bool is_swapped_ = tile_.format() == "png" && has_bytes_swapped(tile_.raster);
    int bands_ = 1;
    float no_data_ = void_sample;
    ColourCount colours_;
};

/// Two that cover the same ground are layers, such as heights and their quality, and no neighbours.
Result<> check_overlaps(std::span<const Tile> tiles) {
    const auto share_most = [](std::int64_t a, int a_size, std::int64_t b, int b_size) {
        return 2 * (std::min(a + a_size, b + b_size) - std::max(a, b)) > std::min(a_size, b_size);
    };
    for (const Tile& a : tiles) {
        for (const Tile& b : std::span(tiles.data(), &a)) {
            if (share_most(a.column, a.columns(), b.column, b.columns()) &&
                share_most(a.row, a.rows(), b.row, b.rows()))
                return Error{.message =
                                 b.name() + " and " + a.name() +
                                 " cover the same ground; give only the one with the heights"};
        }
    }
    return {};
}

/// Moves the tiles, and `map`, so that they begin at column and row 0.
Result<> lay_out(std::vector<Tile>& tiles, std::optional<Georeference>& map) {
    for (Tile& tile : std::span(tiles).subspan(1)) {
        const std::optional<Georeference> own = Georeference::of(tile.raster.get());
        if (!map || !own)
            return Error{.message = "the tile " + (map ? tile : tiles[0]).name() +
                                    " does not say where it lies"};
        const auto place = map->place_of(*own);
        if (!place) {
            return Error{.message = "the tile " + tile.name() +
                                    " has another projection, spacing, unit or grid than " +
                                    tiles[0].name()};
        }
        tile.column = (*place)[0];
        tile.row = (*place)[1];
    }
    if (Result<> apart = check_overlaps(tiles); !apart) return apart;
    // So that the same one counts where two share their rims, whatever their order was.
    std::ranges::sort(tiles, {}, [](const Tile& tile) { return std::pair(tile.row, tile.column); });
    const std::int64_t column = std::ranges::min(tiles, {}, &Tile::column).column;
    const std::int64_t row = std::ranges::min(tiles, {}, &Tile::row).row;
    for (Tile& tile : tiles) {
        tile.column -= column;
        tile.row -= row;
    }
    if (map)
        map->first = map->first + map->column_step * static_cast<double>(column) +
                     map->row_step * static_cast<double>(row);
    return {};
}

void unmirror(const Georeference& place, Heightmap& map) {
    // Reversing all of it turns both ways round.
    if (place.runs_north()) std::ranges::reverse(map.samples);
    if (place.runs_west() == place.runs_north()) return;
    for (auto row = map.samples.begin(); row != map.samples.end(); row += map.columns)
        std::reverse(row, row + map.columns);
}

Result<HeightmapFile> read_tiles(std::vector<Tile> tiles, const HeightmapOptions& options,
                                 GdalScope& scope) {
    std::optional<Georeference> place = Georeference::of(tiles[0].raster.get());
    if (Result<> laid = lay_out(tiles, place); !laid) return laid.error();
    std::int64_t columns = 0, rows = 0;
    for (const Tile& tile : tiles) {
        columns = std::max(columns, tile.column + tile.columns());
        rows = std::max(rows, tile.row + tile.rows());
    }
    const Result<Crop> window = window_in(columns, rows, options.crop);
    if (!window) return window.error();
    // GDAL complains of a system that it does not know, and goes on without it.
    scope.forget_fault();

    HeightmapFile map{reserve_map(window->columns, window->rows), tiles[0].format()};
    for (const Tile& tile : tiles) {
        TileReader reader(tile, place.has_value(), options.encoding);
        map.bits = std::max(map.bits, reader.bits());
        if (Result<> done = reader.read(*window, map, scope); !done) return done.error();
    }
    map.samples.resize(std::size_t{1} * map.columns * map.rows, void_sample);
    if (!place) return map;
    const double column = window->column + (map.columns - 1) / 2.0;
    const double row = window->row + (map.rows - 1) / 2.0;
    if (place->is_sheared_at(column, row))
        return Error{ErrorCode::incompatible,
                     "its projection shears the ground; reproject it, as with gdalwarp to UTM"};
    map.true_scale = place->scale_at(column, row);
    if (map.true_scale) unmirror(*place, map);
    return map;
}

}  // namespace

Result<std::optional<HeightmapFile>> read_rasters(std::span<const std::filesystem::path> files,
                                                  const HeightmapOptions& options) {
    if (Result<> loaded = load_gdal(); !loaded) return loaded.error();
    GdalScope scope;
    std::vector<Tile> tiles;
    for (const std::filesystem::path& file : files) {
        const Result<std::vector<Raster>> rasters = open_rasters(file, scope);
        if (!rasters) return rasters.error();
        if (rasters->empty()) return std::optional<HeightmapFile>();
        for (const Raster& raster : *rasters) tiles.push_back({raster});
    }
    Result<HeightmapFile> map = read_tiles(std::move(tiles), options, scope);
    if (!map) return map.error();
    return std::optional(*std::move(map));
}

}  // namespace karst::formats
