#include <algorithm>
#include <bit>
#include <cmath>

#include "files.hpp"
#include "heightmap_readers.hpp"

namespace karst::formats {
namespace {

/// Checks a stated size against the file's length, or finds that of a square.
Result<RawLayout> complete(RawLayout layout, std::int64_t length, int sample_bytes,
                           std::string_view advice, const std::optional<Crop>& crop) {
    const std::string has = "it has " + std::to_string(length) + " bytes";
    const std::string samples = " samples of " + std::to_string(8 * sample_bytes) + " bits";
    if (layout.columns == 0 && layout.rows == 0) {
        const std::int64_t side =
            std::llround(std::sqrt(static_cast<double>(length) / sample_bytes));
        if (side * side * sample_bytes != length) {
            return damaged(has + ", which is no square of" + samples + "; " + std::string(advice));
        }
        layout.columns = layout.rows = static_cast<int>(side);
    }
    if (const Result<Crop> fits = window_in(layout.columns, layout.rows, crop); !fits)
        return fits.error();
    const std::int64_t expected = std::int64_t{layout.columns} * layout.rows * sample_bytes;
    if (length == expected) return layout;
    return damaged(has + ", but " + std::to_string(layout.columns) + " by " +
                   std::to_string(layout.rows) + samples + " make " + std::to_string(expected));
}

double value_of(std::uint32_t bits, RawSample sample) {
    if (sample == RawSample::float32) return std::bit_cast<float>(bits);
    return sample == RawSample::signed16 ? static_cast<std::int16_t>(bits) : 1.0 * bits;
}

}  // namespace

Result<HeightmapFile> read_raw(std::istream& file, RawSample sample, const RawLayout& layout,
                               const std::optional<Crop>& crop) {
    const int bytes = sample == RawSample::unsigned8 ? 1 : sample == RawSample::float32 ? 4 : 2;
    const Result<RawLayout> whole =
        complete(layout, length_of(file), bytes,
                 sample == RawSample::signed16
                     ? "it is cut off, or no SRTM tile"
                     : "give its columns and rows, or name it .r8, .r16 or .r32 by its bits",
                 crop);
    if (!whole) return whole.error();
    const Crop window = *window_in(whole->columns, whole->rows, crop);
    HeightmapFile map{reserve_map(window.columns, window.rows),
                      sample == RawSample::signed16 ? "hgt" : "raw", 8 * bytes};
    std::vector<unsigned char> row(std::size_t{1} * window.columns * bytes);
    for (std::int64_t y = window.row; y < std::int64_t{window.row} + window.rows; ++y) {
        file.seekg((y * whole->columns + window.column) * bytes);
        if (!file.read(reinterpret_cast<char*>(row.data()), std::ssize(row)))
            return Error{ErrorCode::io, "it could not be read to its end"};
        for (auto at = row.begin(); at != row.end(); at += bytes) {
            std::uint32_t bits = 0;
            for (int i = 0; i < bytes; ++i)
                bits = bits << 8 | at[layout.big_endian ? i : bytes - 1 - i];
            map.samples.push_back(to_sample(value_of(bits, sample)));
        }
    }
    return map;
}

}  // namespace karst::formats
