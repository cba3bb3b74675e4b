#pragma once

#include "volume/volume_state.hpp"

// All of one volume's edits as bytes. docs/save-format.md gives them.
namespace karst::detail {

struct VolumeEdits {
    static constexpr std::int64_t max_chunks = 1 << 18;

    std::map<ChunkPos, ChunkRef> chunks;
    std::map<PlantId, Listing> plants;
};

Result<Bytes> write_edits(const VolumeState& volume);
/// For the volume that they are to go into.
Result<VolumeEdits> read_edits(ByteView bytes, const VolumeState& volume);
/// Where each chunk lies in the bytes, whatever ground they are of.
Result<std::map<ChunkPos, ByteView>> index_edits(ByteView bytes, const VolumeState& volume);

/// Those of its definition, which may have none.
Result<VolumeEdits> read_sculpting(const VolumeState& volume);

}  // namespace karst::detail
