#pragma once

#include "field/chunk.hpp"

// A chunk's optional channels: wear, soft paint and the marks of brushes.
namespace karst::detail {

/// Gives `after` the wear and soft paint of `before`, in the voxels whose material is the same,
/// and its marks in those whose distance is.
void carry_channels(const Chunk& before, Chunk& after);

/// Marks the voxels that a brush has moved between the two. `base` is the chunk with no edits.
void mark_sculpted(const Chunk& base, const Chunk& before, Chunk& after);

/// Removes a channel that is at its default everywhere, as a finished chunk must.
void drop_unused_channels(Chunk& chunk);

/// Copies all that one voxel has.
void copy_voxel(const Chunk& from, std::size_t index, Chunk& to);

}  // namespace karst::detail
