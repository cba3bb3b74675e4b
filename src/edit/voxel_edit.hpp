#pragma once

#include <variant>
#include <vector>

#include <karst/edit.hpp>
#include <karst/ids.hpp>

#include "edit/stroke.hpp"
#include "field/base.hpp"
#include "field/model.hpp"
#include "field/solid.hpp"

namespace karst::detail {

struct PlacedRegion;

struct Remove {
    std::uint8_t power = 1;
    DigSmoothing smoothing = {};
};

struct Add {
    MaterialId material;
};

struct Repaint {
    MaterialId material;  ///< None: the base's.
    std::uint8_t weight = 255;
    bool is_automatic = false;  ///< Near the surface, the base's rule for it comes first.
};

/// A paste. The edit's shape is the box of the copy.
struct Replace {
    std::shared_ptr<const PlacedRegion> source;
    PastePart part = PastePart::all;
    std::vector<Solid> taken;  ///< In these another volume gets the copy's rock.
};

/// An edit of one volume, resolved: a shape times an operation, in the volume's whole numbers. It
/// gives the same voxels on every machine, so the network sends it in their place.
struct VoxelEdit {
    static constexpr std::size_t max_solids = 256;
    /// No setting lets an edit cover more.
    static constexpr double max_voxels = 1 << 30;

    std::variant<Remove, Add, Repaint, Stroke, Replace> operation;
    // Together these are the shape. A stroke has its own.
    std::vector<Solid> solids;
    std::vector<PlacedModel> models;
    std::vector<Solid> clips;         ///< No rock is added inside these.
    bool keeps_lowest_layer = false;  ///< If so, it opens no voxel of that.
};

/// Boxes that hold all that the edit can change. They may overlap.
std::vector<VoxelBox> boxes_of(const VoxelEdit& edit, const VoxelBox& extent);
/// The voxels in those boxes: what the edit costs.
double voxels_covered(const VoxelEdit& edit, const VoxelBox& extent);

/// A chunk, and the part of it that is meant.
struct ChunkPart {
    ChunkPos position;
    VoxelBox box;
};

/// Whether it reads Stroke::margin voxels around what it changes.
bool reads_around(const VoxelEdit& edit);

/// Where the edit's shape is, in order.
std::vector<ChunkPart> shape_parts(const VoxelEdit& edit, const VoxelBox& extent);
/// Applying the edit reads and changes no other chunk.
std::vector<ChunkPart> parts_read(const VoxelEdit& edit, const VoxelBox& extent);

}  // namespace karst::detail
