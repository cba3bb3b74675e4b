#pragma once

#include "rules/resolve.hpp"

namespace karst::detail {

/// Clips the shares of a build or a paste so that only one volume fills each place where several
/// have room. That is one whose rock the build touches, if any does. Of those it is the one that
/// comes last, so that new rock covers none that was there; of the rest, the one that comes first.
/// An object gets of a paste only what no other volume has room for.
Result<> fill_once(std::vector<ResolvedEdit>& builds, const VolumeSet& volumes);

}  // namespace karst::detail
