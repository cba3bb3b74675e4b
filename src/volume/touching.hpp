#pragma once

#include "field/voxel_set.hpp"
#include "volume/volume_view.hpp"

// Where the rock of two volumes touches. Each function pins what it reads.
namespace karst::detail {

/// A volume's voxels, as they are or will be, and where they lie.
struct PlacedRock {
    const VolumeView& volume;
    const PagedField& field;
    Frame frame = volume.frame();
};

/// What a search for touching voxels is for.
enum class Touch {
    holds,  ///< Whether rock holds rock. Any cut through either parts them.
    rests,  ///< Whether an object lies on something. It may have been placed a little above it.
};
enum class Find { all, first };

/// The rock of `other` that touches those of `own`'s voxels that are rock.
Result<VoxelSet> rock_touching(const PlacedRock& own, ChunkPos position, const ChunkBits& voxels,
                               const PlacedRock& other, Touch touch, Find find = Find::all);
/// The same for all of `own`'s rock.
Result<VoxelSet> rock_touching(const PlacedRock& own, const PlacedRock& other, Touch touch,
                               Find find = Find::all);
/// The same for the rock that the changes take or wear down. `own` is as it was before them.
Result<VoxelSet> rock_touching(const PlacedRock& own, const ChunkChanges& changes,
                               const PlacedRock& other, Touch touch, Find find = Find::all);

/// The rock of `ground` that an object's anchors touch. The object stands on that, and does not
/// hold it up. Empty for any other volume.
Result<VoxelSet> footing_of(const PlacedRock& object, const PlacedRock& ground);

/// The rock that a change takes, or brings nearer to the surface.
ChunkBits worn_by(const ChangedChunk& change);
bool share_any(const VoxelSet& a, const VoxelSet& b);
/// The voxels of `own` that `other` may touch.
VoxelBox box_near(const PlacedRock& own, const PlacedRock& other);

}  // namespace karst::detail
