#pragma once

#include <vector>

#include <karst/edit.hpp>

#include "rules/plan.hpp"

namespace karst::detail {

/// What an explosion does to each of its targets, behind the rock that its plan leaves standing.
std::vector<double> damage_of(const Explosion& explosion, const Plan& plan,
                              const VolumeSet& volumes);

}  // namespace karst::detail
