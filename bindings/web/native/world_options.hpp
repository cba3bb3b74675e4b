#pragma once

#include <karst/world.hpp>

#include "input.hpp"

// With defaults that suit a page, whose one thread also draws.
namespace karst::web {

MeshBudget read_mesh_budget(const Input& in);
WorldOptions read_world_options(const Input& in);

}  // namespace karst::web
