#pragma once

#include "volume/volume_state.hpp"

// All of one volume's edits as bytes. docs/save-format.md gives them.
namespace karst::detail {

struct VolumeEdits {
    static constexpr std::int64_t max_chunks = 1 << 18;

    std::map<ChunkPos, ChunkRef> chunks;
    std::map<PlantId, Listing> plants;
};

/// With a tile, only what lies in that; a chunk that several touch goes with the first.
Result<Bytes> write_edits(const VolumeState& volume, TileId tile = {});
Task<Bytes> write_edits_task(const VolumeState& volume, TileId tile);
Bytes write_joined(std::span<const Bytes> parts);
/// For the volume that they are to go into.
Result<VolumeEdits> read_edits(ByteView bytes, const VolumeState& volume);
/// Where each chunk lies in the bytes, whatever ground they are of.
Result<std::map<ChunkPos, ByteView>> index_edits(ByteView bytes, const VolumeState& volume);

/// Those of its definition, which may have none.
Result<VolumeEdits> read_sculpting(const VolumeState& volume);

}  // namespace karst::detail
