#pragma once

#include <vector>

#include "core/closest.hpp"
#include "field/sampling.hpp"

namespace karst::detail {

/// Puts the surface within a cell that has both rock and air into `facets`: the faces of the cubes,
/// or else a fan through the points at which its edges leave the rock. The facets of neighbouring
/// cells meet without a gap. They have no winding.
void find_facets(const Cell& cell, bool blocky, std::vector<Facet>& facets);

}  // namespace karst::detail
