#pragma once

#include "engine/values.hpp"

namespace karst::godot {

/// On rough ground Godot's baker leaves a few triangles that lie over others, and its map then
/// warns of edges with more than two. This takes those out. `cell` is the size of the boxes within
/// which the map takes points for the same.
void remove_overlaps(const gd::NavigationMesh& mesh, gd::Vector3 cell);

}  // namespace karst::godot
