#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/coords.hpp"

namespace karst::detail {

/// What holds a volume's rock up, besides bedrock.
struct Anchors {
    std::vector<VoxelBox> boxes;
    std::optional<std::int64_t> max_voxels;  ///< A larger part holds itself up.
    /// Of an object: its rock counts as held until a cut parts it. With no boxes, the largest part
    /// is.
    bool is_whole = false;
};

}  // namespace karst::detail
