#pragma once

#include <karst/water.hpp>

#include "field/base.hpp"
#include "field/frame.hpp"

namespace karst::detail {

/// What keeps a volume's rivers in water: springs at the head of each, drains that are the overflow
/// at its foot, and small lakes that fill it at the start.
WaterDef water_of_rivers(const Base& base, const Frame& frame);

}  // namespace karst::detail
