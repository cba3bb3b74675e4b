#pragma once

#include <memory>
#include <vector>

namespace karst::sandbox {

inline constexpr int sample_rate = 44'100;

/// One channel at `sample_rate`, from -1 to 1.
using Samples = std::vector<float>;
using Sound = std::shared_ptr<const Samples>;

}  // namespace karst::sandbox
