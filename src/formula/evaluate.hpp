#pragma once

#include "formula/program.hpp"

namespace karst::detail::formula {

/// Every combination of three lists. Arrays over them run along X, then Y, then Z.
struct Points {
    std::span<const double> xs, ys, zs;
    // Needed if the program has them.
    const float *depth = nullptr, *slope = nullptr;
    const float* columns = nullptr;  ///< What `evaluate` gave for them at one height.

    std::size_t size() const { return xs.size() * ys.size() * zs.size(); }
};

/// Fills `out` with an array for each result, one after the other.
void evaluate(const Program& program, const Points& points, float* out);

}  // namespace karst::detail::formula
