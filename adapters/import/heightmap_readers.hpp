#pragma once

#include <cstdint>
#include <istream>
#include <limits>
#include <optional>
#include <string_view>

#include <karst/import.hpp>

#include "georeference.hpp"

namespace karst::formats {

inline constexpr float void_sample = std::numeric_limits<float>::quiet_NaN();

/// The grey, Y or red samples of a file as stored: no gamma, no scaling, alpha ignored.
struct StoredHeights {
    Heightmap map;  ///< With `void_sample` where the file declares no data.
    std::string_view format;
    int bits = 0;
    std::optional<Georeference> survey;
};

// Each takes a file that is not empty, at its start.
Result<StoredHeights> read_png(std::istream& file);
Result<StoredHeights> read_tiff(std::istream& file);
Result<StoredHeights> read_exr(std::istream& file);
/// `bits` is 8 or 16 for whole numbers, or 32 for floats.
Result<StoredHeights> read_raw(std::istream& file, int bits, const RawLayout& layout);
/// `name` is the file's, which tells where the tile lies.
Result<StoredHeights> read_hgt(std::istream& file, std::u8string_view name);

Result<> check_sides(std::int64_t columns, std::int64_t rows);

/// A map with no samples yet. Their memory is only reserved: pages are touched as rows arrive, so
/// damage is found before they are used.
Heightmap reserve_map(std::int64_t columns, std::int64_t rows);

}  // namespace karst::formats
