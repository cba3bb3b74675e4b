#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "gdal.hpp"

namespace karst::formats {

/// An open dataset of GDAL's.
using Raster = std::shared_ptr<void>;

/// That of a file, or those in a zip file; none if no allowed driver knows it. GDAL reads only the
/// file, and beside it those of its name that say where it lies.
Result<std::vector<Raster>> open_rasters(const std::filesystem::path& file, const GdalScope& scope);

/// GDAL 3.6 gives the two bytes of an interlaced PNG's samples in the wrong order.
bool has_bytes_swapped(const Raster& png);

}  // namespace karst::formats
