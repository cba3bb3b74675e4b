#pragma once

#include <vector>

#include "field/joined_field.hpp"

namespace karst::detail {

/// What a brush finds beyond a volume's sides, in place of air.
struct GroundAround {
    const Frame& frame;  ///< The volume's own, as is the next.
    bool has_cut_sides = false;
    std::vector<GroundPart> neighbours = {};
};

}  // namespace karst::detail
