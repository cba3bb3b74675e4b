#pragma once

#include <karst/geometry.hpp>

#include "formula/program.hpp"

namespace karst::detail::formula {

/// All the points that a formula is asked about.
struct Region {
    Vec3 min, max;
    Interval depth = {0, max_value};
    Interval slope = {0, 180};
    std::span<const Interval> columns = {};  ///< One for each Op::column.
};

/// Holds every value that `evaluate` gives for the first result in the region.
Interval bounds_of(const Program& program, const Region& region);

/// A program with the same values in the region, without the terms that cannot matter there.
/// If `bounds` is not null, it gets what `bounds_of` gives.
Program pruned(const Program& program, const Region& region, Interval* bounds = nullptr);

}  // namespace karst::detail::formula
