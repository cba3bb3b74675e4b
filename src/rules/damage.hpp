#pragma once

#include <vector>

#include <karst/edit.hpp>

#include "rules/planned_edit.hpp"

namespace karst::detail {

/// What an explosion does to each of its targets, behind the rock that its plan leaves standing.
Result<std::vector<double>> damage_of(const Explosion& explosion, const PlannedEdit& plan,
                                      const VolumeSet& volumes);

}  // namespace karst::detail
