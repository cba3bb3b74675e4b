#pragma once

#include <span>

#include "edit/chunk_changes.hpp"
#include "edit/combine.hpp"
#include "edit/voxel_edit.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// Works out a paste, chunk by chunk. Any number of threads may share it.
class Paster {
public:
    /// `parts` are all that it will be asked for.
    Paster(const Replace& replace, const Field& field, const Palette& palette,
           std::span<const ChunkPart> parts);

    /// `box` has the distances to the copy's box, and `bodies` to what no new rock may go into.
    ChangedChunk paste(ChunkPos position, const ChunkShape& box, const ChunkShape& bodies) const;

private:
    const Replace& replace_;
    const Field& field_;
    const Palette& palette_;
    VoxelSet near_bedrock_;
};

/// Negative where the volume gets the copy's rock.
ChunkShape room_for(const Replace& replace, const Base& base, ChunkPos position);

/// Whether the volume's palette lacks any material of the layers.
bool may_lack_material(const Replace& replace);
/// The name of one that it lacks, and that the copy has in those voxels of a chunk. Empty if none.
std::string_view lacking_material(const Replace& replace, ChunkPos position,
                                  const ChunkBits& voxels);

}  // namespace karst::detail
