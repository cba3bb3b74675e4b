#pragma once

#include <span>

#include <karst/events.hpp>

#include "rules/resolve.hpp"

namespace karst::detail {

/// One for each shape of a dig that meets rock, of a build, and for an explosion. They tell of the
/// ground that was hit, so ask before the edit is committed.
/// A player's shapes that lie together have one between them.
Result<std::vector<Cue>> cues_of(const Edit& edit, AuthorId author,
                                 std::span<const ResolvedEdit> edits, const VolumeSet& volumes);

}  // namespace karst::detail
