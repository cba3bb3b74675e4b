#pragma once

#include "net/protocol.hpp"

namespace karst::detail {

// A change to a chunk, for a client that has it as it was.

/// In the shortest of its forms.
void write_delta(ByteWriter& out, const ChangedChunk& change, const VolumeState& volume);
/// `in` is past the chunk's position.
Result<ChunkRef> read_delta(ByteReader& in, ChunkPos position, const VolumeState& volume);

}  // namespace karst::detail
