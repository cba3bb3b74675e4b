#pragma once

#include "core/bytes.hpp"
#include "field/chunk.hpp"
#include "field/palette.hpp"

// A chunk as saves and the wire hold it: by itself, with its materials by name.
namespace karst::detail {

void write_chunk(ByteWriter& out, const Chunk& chunk, const Palette& palette);

/// Any bytes give a valid chunk or an error.
Result<ChunkRef> read_chunk(ByteReader& in, const Palette& palette);

/// Equal for equal voxels in the same place, whatever the order of the palette.
std::uint64_t hash_chunk(ChunkPos position, const Chunk& chunk, const Palette& palette);

}  // namespace karst::detail
