#include <algorithm>
#include <bit>
#include <cmath>

#include "files.hpp"
#include "heightmap_readers.hpp"
#include "text_cursor.hpp"

namespace karst::formats {
namespace {

/// Checks a stated size against the file's length, or finds that of a square.
Result<RawLayout> complete(RawLayout layout, std::int64_t length, int sample_bytes,
                           std::string_view advice) {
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
    if (auto fits = check_sides(layout.columns, layout.rows); !fits) return fits.error();
    const std::int64_t expected = std::int64_t{layout.columns} * layout.rows * sample_bytes;
    if (length == expected) return layout;
    return damaged(has + ", but " + std::to_string(layout.columns) + " by " +
                   std::to_string(layout.rows) + samples + " make " + std::to_string(expected));
}

/// `value` turns the bits of a sample into a number.
template <class Value>
Result<Heightmap> read_rows(std::istream& file, const RawLayout& layout, int sample_bytes,
                            const Value& value) {
    Heightmap map = reserve_map(layout.columns, layout.rows);
    std::vector<unsigned char> row(layout.columns * sample_bytes);
    for (int y = 0; y < layout.rows; ++y) {
        if (!file.read(reinterpret_cast<char*>(row.data()), std::ssize(row))) {
            return Error{ErrorCode::io, "it could not be read to its end"};
        }
        for (auto sample = row.begin(); sample != row.end(); sample += sample_bytes) {
            std::uint32_t bits = 0;
            for (int i = 0; i < sample_bytes; ++i) {
                bits = bits << 8 | sample[layout.big_endian ? i : sample_bytes - 1 - i];
            }
            map.samples.push_back(value(bits));
        }
    }
    return map;
}

/// The degrees north of a tile's southern edge, from a name that holds such as N44W072.
std::optional<int> latitude_in(std::u8string_view name) {
    const auto is_one_of = [](char letter, std::string_view letters) {
        return letters.find(letter) != std::string_view::npos;
    };
    const std::string text(name.begin(), name.end());
    for (std::string_view rest = text; rest.size() >= 7; rest.remove_prefix(1)) {
        const std::optional<unsigned> degrees = to_number<unsigned>(rest.substr(1, 2));
        if (degrees && is_one_of(rest[0], "NnSs") && is_one_of(rest[3], "EeWw") &&
            to_number<unsigned>(rest.substr(4, 3))) {
            return static_cast<int>(*degrees) * (is_one_of(rest[0], "Ss") ? -1 : 1);
        }
    }
    return std::nullopt;
}

}  // namespace

Result<StoredHeights> read_raw(std::istream& file, int bits, const RawLayout& layout) {
    const auto whole =
        complete(layout, length_of(file), bits / 8,
                 "give its columns and rows, or name it .r8, .r16 or .r32 by its bits");
    if (!whole) return whole.error();
    auto map = read_rows(file, *whole, bits / 8, [bits](std::uint32_t sample) {
        return bits == 32 ? std::bit_cast<float>(sample) : static_cast<float>(sample);
    });
    if (!map) return map.error();
    return StoredHeights{*std::move(map), "raw", bits};
}

Result<StoredHeights> read_hgt(std::istream& file, std::u8string_view name) {
    const auto whole =
        complete({.big_endian = true}, length_of(file), 2, "it is cut off, or no SRTM tile");
    if (!whole) return whole.error();
    auto map = read_rows(file, *whole, 2, [](std::uint32_t sample) {
        return static_cast<float>(static_cast<std::int16_t>(sample));
    });
    if (!map) return map.error();
    StoredHeights heights{*std::move(map), "hgt", 16};
    if (const std::optional<int> south = latitude_in(name)) {
        const double step = 1.0 / (whole->rows - 1);
        heights.survey = Georeference{Georeference::Grid::degrees, step, step, *south + 1.0};
    }
    return heights;
}

}  // namespace karst::formats
