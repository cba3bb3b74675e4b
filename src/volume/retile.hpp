#pragma once

#include "volume/volume_state.hpp"

namespace karst::detail {

/// The positions of the edited chunks that lie where the volume's tiles differ from these.
Result<std::vector<ChunkPos>> edits_in_the_way(const VolumeState& volume, const TiledBase& tiles);

/// What becomes of each of those under the other tiles: edits go with their tile, and the rest is
/// the new base's. A chunk may be the same after as before.
Result<ChunkChanges> refit_edits(const VolumeState& volume, const TiledBase& tiles);

/// The distances below which no voxel of the chunk can be: negative where there is room for rock.
std::array<Steps, chunk_voxels> room_in(const Base& base, ChunkPos position);

}  // namespace karst::detail
