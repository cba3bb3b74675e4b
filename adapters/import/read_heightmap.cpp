#include <karst/import.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "files.hpp"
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

Heightmap reserve_map(std::int64_t columns, std::int64_t rows) {
    Heightmap map{.columns = static_cast<int>(columns), .rows = static_cast<int>(rows)};
    map.samples.reserve(columns * rows);
    return map;
}

}  // namespace formats

namespace {

using formats::StoredHeights;

struct Signature {
    std::string_view signature;
    Result<StoredHeights> (*read)(std::istream& file);
};

constexpr std::array<Signature, 6> images = {{{"\x89PNG", &formats::read_png},
                                              {"II*", &formats::read_tiff},
                                              {"II+", &formats::read_tiff},
                                              {{"MM\0*", 4}, &formats::read_tiff},
                                              {{"MM\0+", 4}, &formats::read_tiff},
                                              {"v/1\x01", &formats::read_exr}}};

/// Zero unless it is the extension of a RAW file.
int raw_bits(std::u8string_view extension) {
    if (extension == u8".r8") return 8;
    if (extension == u8".r32") return 32;
    return extension == u8".raw" || extension == u8".r16" ? 16 : 0;
}

Result<StoredHeights> read_stored(const std::filesystem::path& file,
                                  const std::optional<RawLayout>& raw) {
    auto stream = formats::open_to_read(file);
    if (!stream) return stream.error();
    std::string start(std::min<std::streamoff>(formats::length_of(*stream), 4), '\0');
    if (start.empty()) return formats::damaged("it is empty");
    const std::u8string extension = formats::lower_case_extension(file);
    if (const int bits = raw_bits(extension)) {
        return formats::read_raw(*stream, bits, raw.value_or(RawLayout{}));
    }
    if (raw) return Error{.message = "only a .raw, .r8, .r16 or .r32 file takes a raw layout"};
    if (extension == u8".hgt") return formats::read_hgt(*stream, file.filename().u8string());
    stream->read(start.data(), std::ssize(start)).seekg(0);
    for (const Signature& image : images) {
        if (start.starts_with(image.signature.substr(0, start.size()))) return image.read(*stream);
    }
    return formats::damaged(
        "it is not a PNG, TIFF or EXR image, and its name does not end in .raw, .r8, .r16, .r32 or "
        ".hgt");
}

Result<> crop(Heightmap& map, const Crop& part) {
    if (part.column < 0 || part.row < 0 || part.columns < 2 || part.rows < 2 ||
        part.columns > map.columns - part.column || part.rows > map.rows - part.row) {
        using std::to_string;
        return Error{.message = "the crop is " + to_string(part.columns) + " by " +
                                to_string(part.rows) + " samples from column " +
                                to_string(part.column) + ", row " + to_string(part.row) +
                                "; it must be at least 2 by 2, and within the file's " +
                                to_string(map.columns) + " by " + to_string(map.rows)};
    }
    Heightmap cropped = formats::reserve_map(part.columns, part.rows);
    for (std::ptrdiff_t row = part.row; row < part.row + part.rows; ++row) {
        const auto first = map.samples.begin() + row * map.columns + part.column;
        cropped.samples.insert(cropped.samples.end(), first, first + part.columns);
    }
    map = std::move(cropped);
    return {};
}

/// Counts the voids. Many files have SRTM's, or the least float, and do not say so.
std::int64_t mark_voids(Heightmap& map) {
    std::int64_t voids = 0;
    for (float& sample : map.samples) {
        if (sample != -32768 && std::abs(sample) <= 1e12F) continue;
        sample = formats::void_sample;
        ++voids;
    }
    return voids;
}

Result<HeightmapFile> read_mended(const std::filesystem::path& file,
                                  const HeightmapOptions& options) {
    Result<StoredHeights> stored = read_stored(file, options.raw);
    if (!stored) return stored.error();
    HeightmapFile map{std::move(stored->map), std::string(stored->format), stored->bits};
    if (options.crop) {
        if (auto cropped = crop(map, *options.crop); !cropped) return cropped.error();
    }
    if (stored->survey) {
        const double middle = options.crop.value_or(Crop{}).row + (map.rows - 1) / 2.0;
        map.true_scale = formats::scale_at(*stored->survey, middle);
    }
    map.voids = mark_voids(map);
    if (map.voids == std::ssize(map.samples))
        return Error{.message = "all of its samples are voids"};
    if (options.smooth_steps && map.bits <= 8) formats::smooth_steps(map);
    if (map.voids > 0) formats::fill_voids(map);
    return map;
}

}  // namespace

Result<HeightmapFile> read_heightmap(const std::filesystem::path& file,
                                     const HeightmapOptions& options) {
    Result<HeightmapFile> map = read_mended(file, options);
    if (map) return map;
    return Error{map.error().code, "cannot read the heightmap " + formats::in_quotes(file) + ": " +
                                       map.error().message};
}

}  // namespace karst
