#include <karst/import.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "files.hpp"
#include "georeference.hpp"
#include "heightmap_readers.hpp"
#include "repair_heights.hpp"

namespace karst {
namespace formats {

Result<> check_sides(std::int64_t columns, std::int64_t rows) {
    const bool too_large = std::max(columns, rows) > Heightmap::max_side;
    if (!too_large && std::min(columns, rows) >= 2) return {};
    return Error{too_large ? ErrorCode::too_large : ErrorCode::invalid_argument,
                 "it is " + std::to_string(columns) + " by " + std::to_string(rows) +
                     " samples; each side must be from 2 to " +
                     std::to_string(Heightmap::max_side)};
}

Result<Crop> window_in(std::int64_t columns, std::int64_t rows, const std::optional<Crop>& crop) {
    using std::to_string;
    if (crop && (crop->column < 0 || crop->row < 0 || crop->columns < 2 || crop->rows < 2 ||
                 crop->columns > columns - crop->column || crop->rows > rows - crop->row)) {
        return Error{.message = "the crop is " + to_string(crop->columns) + " by " +
                                to_string(crop->rows) + " samples from column " +
                                to_string(crop->column) + ", row " + to_string(crop->row) +
                                "; it must be at least 2 by 2, and within the file's " +
                                to_string(columns) + " by " + to_string(rows)};
    }
    const Result<> fits =
        crop ? check_sides(crop->columns, crop->rows) : check_sides(columns, rows);
    if (fits) return crop.value_or(Crop{0, 0, static_cast<int>(columns), static_cast<int>(rows)});
    const bool can_crop = !crop && fits.error().code == ErrorCode::too_large;
    return Error{fits.error().code, fits.error().message + (can_crop ? ", so give a crop" : "")};
}

Heightmap reserve_map(std::int64_t columns, std::int64_t rows) {
    Heightmap map{.columns = static_cast<int>(columns), .rows = static_cast<int>(rows)};
    map.samples.reserve(columns * rows);
    return map;
}

}  // namespace formats

namespace {

namespace fs = std::filesystem;
using formats::RawSample;

constexpr std::string_view png_end{"\0\0\0\0IEND\xae\x42\x60\x82", 12};

std::optional<RawSample> raw_sample_of(std::u8string_view extension) {
    if (extension == u8".r8") return RawSample::unsigned8;
    if (extension == u8".r32") return RawSample::float32;
    if (extension == u8".raw" || extension == u8".r16") return RawSample::unsigned16;
    return {};
}

/// Its first and its last bytes.
Result<std::array<std::string, 2>> ends_of(const fs::path& file) {
    auto stream = formats::open_to_read(file);
    if (!stream) return stream.error();
    const std::streamoff length = formats::length_of(*stream);
    if (length == 0) return formats::damaged("it is empty");
    std::string start(std::min<std::streamoff>(length, 4), '\0');
    std::string end(std::min<std::streamoff>(length, 4096), '\0');
    stream->read(start.data(), std::ssize(start)).seekg(length - std::ssize(end));
    stream->read(end.data(), std::ssize(end));
    return std::array{start, end};
}

/// GDAL takes only those of SRTM's own sizes, whose names begin with their corners.
Result<HeightmapFile> read_other_tile(std::istream& stream, const fs::path& file,
                                      const std::optional<Crop>& crop) {
    const auto side = static_cast<int>(
        std::lround(std::sqrt(static_cast<double>(formats::length_of(stream)) / 2)));
    Result<HeightmapFile> map =
        formats::read_raw(stream, RawSample::signed16, {.big_endian = true}, crop);
    const auto place = formats::Georeference::of_tile(formats::utf8(file.filename()), side);
    if (map && place)
        map->true_scale = place->scale_at(0, crop.value_or(Crop{}).row + (map->rows - 1) / 2.0);
    return map;
}

Result<HeightmapFile> read_stored(std::span<const fs::path> files,
                                  const HeightmapOptions& options) {
    if (files.empty() || files.size() > HeightmapOptions::max_tiles)
        return Error{.message =
                         "give 1 to " + std::to_string(HeightmapOptions::max_tiles) + " files"};
    bool is_exr = false;
    for (const fs::path& file : files) {
        const auto ends = ends_of(file);
        if (!ends)
            return files.size() == 1 ? ends.error()
                                     : Error{ends.error().code, formats::in_quotes(file) + ": " +
                                                                    ends.error().message};
        const auto& [start, end] = *ends;
        if (raw_sample_of(formats::lower_case_extension(file))) continue;
        // GDAL stops at the last row, which has no checksum of its own.
        if (std::string_view("\x89PNG").starts_with(start) &&
            end.find(png_end) == std::string::npos)
            return formats::damaged("it is cut off or damaged: the PNG has no end");
        is_exr = std::string_view("v/1\x01").starts_with(start);
    }
    const std::u8string extension = formats::lower_case_extension(files[0]);
    const std::optional<RawSample> raw = raw_sample_of(extension);
    if (options.raw && !raw)
        return Error{.message = "only a .raw, .r8, .r16 or .r32 file takes a raw layout"};
    if (!raw && !is_exr) {
        Result<std::optional<HeightmapFile>> map = formats::read_rasters(files, options);
        if (!map) return map.error();
        if (*map) return **std::move(map);
    }
    if (files.size() > 1)
        return Error{.message = "each of several tiles must be an elevation file"};
    if (options.encoding.value_or(ColourEncoding::red) != ColourEncoding::red && (raw || is_exr))
        return Error{.message = "that encoding is for red, green and blue of 8 bits each"};
    auto stream = formats::open_to_read(files[0]);
    if (!stream) return stream.error();
    if (raw)
        return formats::read_raw(*stream, *raw, options.raw.value_or(RawLayout{}), options.crop);
    if (is_exr) return formats::read_exr(*stream, options.crop);
    if (extension == u8".hgt") return read_other_tile(*stream, files[0], options.crop);
    return formats::damaged(
        "it is not a PNG, JPEG, TIFF, EXR or ESRI ASCII grid, and its name does not end in .hgt, "
        ".zip, .raw, .r8, .r16 or .r32; a model's must end in " +
        std::string(formats::model_kinds));
}

Result<HeightmapFile> read_mended(std::span<const fs::path> files,
                                  const HeightmapOptions& options) {
    Result<HeightmapFile> map = read_stored(files, options);
    if (!map) return map;
    map->voids =
        std::ranges::count_if(map->samples, [](float sample) { return std::isnan(sample); });
    if (map->voids == std::ssize(map->samples))
        return Error{.message = "all of its samples are voids"};
    if (options.smooth_steps && map->bits <= 8) formats::smooth_steps(*map);
    if (map->voids > 0) formats::fill_voids(*map);
    return map;
}

}  // namespace

Result<HeightmapFile> read_heightmap(const fs::path& file, const HeightmapOptions& options) {
    return read_heightmap_tiles({&file, 1}, options);
}

Result<HeightmapFile> read_heightmap_tiles(std::span<const fs::path> files,
                                           const HeightmapOptions& options) {
    Result<HeightmapFile> map = read_mended(files, options);
    if (map) return map;
    const std::string name = files.empty() ? "of no file"
                                           : formats::in_quotes(files[0]) +
                                                 (files.size() > 1 ? " and its neighbours" : "");
    return Error{map.error().code,
                 "cannot read the heightmap " + name + ": " + map.error().message};
}

}  // namespace karst
