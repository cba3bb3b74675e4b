#pragma once

#include <span>

#include "core/interval.hpp"
#include "field/chunk.hpp"

// The vector kernels of a DensityGrid. Its values have a vector of slack at their end.
namespace karst::detail {

/// The least and the most. It needs no slack, but at least a vector of values.
Interval find_range(std::span<const float> values);

/// Gives each row of `width` values a word, with a bit set for each that is negative. The bits past
/// the width mean nothing.
void find_rock(const float* values, std::size_t width, std::span<std::uint64_t> rows);

struct DensityRow {
    const float* values;  ///< Null if none is near, and then all have the same sign.
    std::uint64_t near, rock;
};

/// Writes the distances of the rows, one after the other, into an array such as a GridView's. The
/// strides lead from a value to its neighbours along Y and Z.
void measure_rows(std::span<const DensityRow> rows, std::size_t width, std::ptrdiff_t stride_y,
                  std::ptrdiff_t stride_z, Steps* distance);

}  // namespace karst::detail
