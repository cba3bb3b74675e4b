#pragma once

#include <karst/layout.hpp>
#include <karst/result.hpp>

#include "core/bytes.hpp"
#include "core/extent.hpp"
#include "field/base.hpp"
#include "field/frame.hpp"

namespace karst::detail {

/// Metres for each unit of a mesh with that extent.
double scale_of(const MeshSolid& solid, const Extent& extent);

/// Checks the solid, and gives the size of a volume that holds it.
Result<Vec3> size_for(const MeshSolid& solid, double voxel_size);

/// Voxelizes it now, and its coarse levels when they are first needed.
Result<std::shared_ptr<const Base>> make_mesh_base(const MeshSolid& solid, const Frame& frame,
                                                   MaterialId fill);

/// For MeshSolid::cooked. The solid has been checked.
Result<Bytes> cook(const MeshSolid& solid, const Frame& frame, int coarsest);
/// The name by which a layout refers to the mesh.
std::uint64_t hash_mesh(const TriangleMesh& mesh);

}  // namespace karst::detail
