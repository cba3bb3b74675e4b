#pragma once

#include <karst/generator.hpp>

#include "field/base.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// `def` is complete. Past this, nothing asks which kind a volume is.
Result<std::shared_ptr<const Base>> make_base(const VolumeDef& def, const Palette& palette,
                                              const Generators& generators);

}  // namespace karst::detail
