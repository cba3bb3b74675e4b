#pragma once

#include <cmath>
#include <cstdint>
#include <istream>
#include <limits>
#include <span>

#include <karst/import.hpp>

// Each gives the samples of the crop, with `void_sample` where the file has no data.
namespace karst::formats {

inline constexpr float void_sample = std::numeric_limits<float>::quiet_NaN();

/// Many files have SRTM's void, or the least float, and do not say so.
inline float to_sample(double value) {
    return value != -32768 && std::abs(value) <= 1e12 ? static_cast<float>(value) : void_sample;
}

/// All that GDAL reads, as one map. None if it does not know a file.
Result<std::optional<HeightmapFile>> read_rasters(std::span<const std::filesystem::path> files,
                                                  const HeightmapOptions& options);
Result<HeightmapFile> read_exr(std::istream& file, const std::optional<Crop>& crop);

enum class RawSample { unsigned8, unsigned16, signed16, float32 };
Result<HeightmapFile> read_raw(std::istream& file, RawSample sample, const RawLayout& layout,
                               const std::optional<Crop>& crop);

Result<> check_sides(std::int64_t columns, std::int64_t rows);
/// The crop, or else the whole of a file of that size.
Result<Crop> window_in(std::int64_t columns, std::int64_t rows, const std::optional<Crop>& crop);

/// A map with no samples yet. Their memory is only reserved: pages are touched as rows arrive, so
/// damage is found before they are used.
Heightmap reserve_map(std::int64_t columns, std::int64_t rows);

}  // namespace karst::formats
