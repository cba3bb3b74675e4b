#pragma once

#include <karst/layout.hpp>
#include <karst/result.hpp>

namespace karst::detail {

/// The part of `complete` for what bounds a volume's rock or its edits: tiles, the margin of a
/// patch, and the wall of an interior. The volume's size has been checked.
Result<> complete_bounds(VolumeDef& def);

}  // namespace karst::detail
