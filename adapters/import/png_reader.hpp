#pragma once

#include <istream>

#include <karst/layout.hpp>
#include <karst/result.hpp>

namespace karst::formats {

/// Decodes the grey or red samples as stored: no gamma, no scaling, alpha ignored.
Result<Heightmap> read_png(std::istream& file);

}  // namespace karst::formats
