#pragma once

#include <cstdint>

#include "erosion/height_field.hpp"

namespace karst::detail {

using Outlets = std::shared_ptr<std::vector<std::uint32_t>>;

/// Lists the columns where water ends: those at the edge, and those with no lower neighbour.
Outlets add_outlet_search(Stages& stages, const SharedHeights& field);
/// Raises each hollow that has no outlet to where it would overflow.
void add_hollow_filling(Stages& stages, const SharedHeights& field, const Outlets& outlets);

}  // namespace karst::detail
