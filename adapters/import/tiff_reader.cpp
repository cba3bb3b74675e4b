#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "geotiff_tags.hpp"
#include "heightmap_readers.hpp"
#include "tiff_file.hpp"

namespace karst::formats {
namespace {

constexpr tmsize_t max_block_bytes = 256 << 20;

float to_float(double value) {
    return std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value)
                                                                : void_sample;
}

struct SampleType {
    int format, bits;
    float (*load)(const std::byte* sample);
};

template <class T>
constexpr SampleType type_of(int format) {
    return {format, 8 * sizeof(T), [](const std::byte* sample) {
                T value{};
                std::memcpy(&value, sample, sizeof value);
                return to_float(static_cast<double>(value));
            }};
}

constexpr std::array sample_types = {
    type_of<std::uint8_t>(SAMPLEFORMAT_UINT),  type_of<std::int8_t>(SAMPLEFORMAT_INT),
    type_of<std::uint16_t>(SAMPLEFORMAT_UINT), type_of<std::int16_t>(SAMPLEFORMAT_INT),
    type_of<std::uint32_t>(SAMPLEFORMAT_UINT), type_of<std::int32_t>(SAMPLEFORMAT_INT),
    type_of<std::uint64_t>(SAMPLEFORMAT_UINT), type_of<std::int64_t>(SAMPLEFORMAT_INT),
    type_of<float>(SAMPLEFORMAT_IEEEFP),       type_of<double>(SAMPLEFORMAT_IEEEFP)};

/// Also has libtiff turn a JPEG's colours into red, green and blue.
Result<SampleType> choose_samples(const TiffFile& file) {
    const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) {
        return Error{.message = "libtiff lacks its compression, number " +
                                std::to_string(compression) + "; save it with Deflate or LZW"};
    }
    if (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
        if (compression != COMPRESSION_JPEG)
            return Error{.message = "it is in YCbCr; save it in grey"};
        TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    int format = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    if (format == SAMPLEFORMAT_VOID) format = SAMPLEFORMAT_UINT;
    const int bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    for (const SampleType& type : sample_types) {
        if (type.format == format && type.bits == bits) return type;
    }
    return Error{.message =
                     "its samples have " + std::to_string(bits) +
                     " bits; save it with whole numbers of 8, 16 or 32, or floats of 32 or 64"};
}

/// Reads the first band a block at a time: a tile, or one row of a strip.
class BandReader {
public:
    BandReader(const TiffFile& file, SampleType type, Heightmap& map)
        : file_(file), type_(type), map_(map), tiled_(TIFFIsTiled(file.get()) != 0) {
        if (tiled_) {
            width_ = file.field<std::uint32_t>(TIFFTAG_TILEWIDTH);
            height_ = file.field<std::uint32_t>(TIFFTAG_TILELENGTH);
        }
        if (file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
            pixel_bytes_ *= file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        }
    }

    Result<> read() {
        const tmsize_t bytes = tiled_ ? TIFFTileSize(file_.get()) : TIFFScanlineSize(file_.get());
        if (bytes > max_block_bytes) {
            return Error{ErrorCode::too_large, "a tile or a row of it has " +
                                                   std::to_string(bytes) + " bytes; the limit is " +
                                                   std::to_string(max_block_bytes)};
        }
        if (bytes <= 0 || bytes / pixel_bytes_ != std::int64_t{width_} * height_)
            return file_.fault();
        block_.resize(bytes);
        for (std::uint32_t y = 0; std::cmp_less(y, map_.rows); y += height_) {
            for (std::uint32_t x = 0; std::cmp_less(x, map_.columns); x += width_) {
                if (!read_block(x, y)) return file_.fault();
            }
        }
        return {};
    }

private:
    bool read_block(std::uint32_t left, std::uint32_t top) {
        TIFF* const tiff = file_.get();
        const std::uint32_t part =
            tiled_ ? TIFFComputeTile(tiff, left, top, 0, 0) : TIFFComputeStrip(tiff, top, 0);
        // A sparse file leaves out the parts that have no data.
        const bool absent =
            TIFFGetStrileOffset(tiff, part) == 0 && TIFFGetStrileByteCount(tiff, part) == 0;
        if (!absent && (tiled_ ? TIFFReadEncodedTile(tiff, part, block_.data(), std::ssize(block_))
                               : TIFFReadScanline(tiff, block_.data(), top, 0)) < 0) {
            return false;
        }
        const std::size_t columns = std::min(width_, map_.columns - left);
        const std::size_t rows = std::min(height_, map_.rows - top);
        map_.samples.resize((top + rows) * map_.columns, void_sample);
        for (std::size_t y = 0; y < rows && !absent; ++y) {
            for (std::size_t x = 0; x < columns; ++x) {
                map_.samples[(top + y) * map_.columns + left + x] =
                    type_.load(&block_[(y * width_ + x) * pixel_bytes_]);
            }
        }
        return true;
    }

    const TiffFile& file_;
    SampleType type_;
    Heightmap& map_;
    bool tiled_;
    std::uint32_t width_ = map_.columns, height_ = 1;
    int pixel_bytes_ = type_.bits / 8;
    std::vector<std::byte> block_;
};

/// Puts the red of its colour, from 0 to 255, in place of each index.
void apply_palette(const TiffFile& file, SampleType type, Heightmap& map) {
    std::array<const std::uint16_t*, 3> colours{};
    if (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_PALETTE ||
        type.format != SAMPLEFORMAT_UINT || type.bits != 8 ||
        TIFFGetField(file.get(), TIFFTAG_COLORMAP, &colours[0], &colours[1], &colours[2]) != 1) {
        return;
    }
    for (float& sample : map.samples) {
        if (!std::isnan(sample))
            sample = static_cast<float>(colours[0][static_cast<int>(sample)] >> 8);
    }
}

}  // namespace

Result<StoredHeights> read_tiff(std::istream& file) {
    const TiffFile tiff(file);
    if (tiff.get() == nullptr || tiff.is_incomplete()) return tiff.fault();
    const auto columns = tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const auto rows = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    if (auto fits = check_sides(columns, rows); !fits) return fits.error();
    const Result<SampleType> type = choose_samples(tiff);
    if (!type) return type.error();

    StoredHeights heights{reserve_map(columns, rows), "tiff", type->bits, survey_of(tiff.get())};
    if (auto done = BandReader(tiff, *type, heights.map).read(); !done) return done.error();
    if (const std::optional<double> no_data = no_data_of(tiff.get())) {
        std::ranges::replace(heights.map.samples, to_float(*no_data), void_sample);
    }
    // An elevation file's palette only tints it for the eye.
    if (!heights.survey) apply_palette(tiff, *type, heights.map);
    return heights;
}

}  // namespace karst::formats
