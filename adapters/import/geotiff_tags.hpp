#pragma once

#include <tiffio.h>

#include <optional>

#include "georeference.hpp"

namespace karst::formats {

/// None if the TIFF is a plain image.
std::optional<Georeference> survey_of(TIFF* tiff);

/// The value that stands for a void, if the file declares one.
std::optional<double> no_data_of(TIFF* tiff);

}  // namespace karst::formats
