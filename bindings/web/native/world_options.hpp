#pragma once

#include <karst/world.hpp>

#include "input.hpp"

// With defaults that suit a page, whose one thread also draws.
namespace karst::web {

MeshBudget read_mesh_budget(const Input& in);
/// From a function of X and Z. Where that gives no number, there is no ground.
GroundHeight read_ground_height(const Input& in);
WorldOptions read_world_options(const Input& in);

}  // namespace karst::web
