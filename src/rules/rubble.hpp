#pragma once

#include "rules/planned_edit.hpp"

namespace karst::detail {

/// Lumps of the rock that a planned explosion removes. No two overlap, and each lies within voxels
/// that the explosion reports as dug. Fragments and loose materials leave none.
Result<Falls> rubble_of(const Explosion& explosion, const PlannedEdit& plan,
                        const VolumeSet& volumes);

}  // namespace karst::detail
