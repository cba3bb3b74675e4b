#pragma once

#include <vector>

#include <karst/ids.hpp>

#include "field/base.hpp"
#include "field/solid.hpp"

namespace karst::detail {

enum class Operation : std::uint8_t { remove, add };

/// An edit of one volume, resolved: a shape times an operation, in the volume's whole numbers. It
/// gives the same voxels on every machine, so the network sends it in their place.
struct VoxelEdit {
    static constexpr std::size_t max_solids = 256;
    /// No setting lets an edit cover more.
    static constexpr double max_voxels = 1 << 30;

    Operation operation = Operation::remove;
    MaterialId material;
    std::vector<Solid> solids;  ///< Together they are the shape.
    std::vector<Solid> clips;   ///< No rock is added inside these.
};

/// The voxels in the boxes of the solids, within `extent`: what the edit costs.
double voxels_covered(const VoxelEdit& edit, const VoxelBox& extent);

/// A chunk, and the part of it that an edit can change.
struct ChunkPart {
    ChunkPos position;
    VoxelBox box;
};

/// Where the edit can change voxels, in order. Applying it reads no other chunk.
std::vector<ChunkPart> parts_of(const VoxelEdit& edit, const VoxelBox& extent);

}  // namespace karst::detail
