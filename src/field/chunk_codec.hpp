#pragma once

#include "core/bytes.hpp"
#include "field/chunk.hpp"
#include "field/palette.hpp"

// A chunk as saves and the wire hold it: by itself, with its materials by name.
namespace karst::detail {

void write_chunk_position(ByteWriter& out, ChunkPos position);
/// Marks `in` as failed unless it is in the box.
ChunkPos read_chunk_position(ByteReader& in, const ChunkBox& box);

void write_chunk(ByteWriter& out, const Chunk& chunk, const Palette& palette);
/// From then on `write_chunk` only copies bytes.
void keep_encoding(const ChunkRef& chunk, const Palette& palette);
/// The same with the bytes that it was read from.
void keep_encoding(const ChunkRef& chunk, const Palette& palette, ByteView bytes);
/// Whether `keep_encoding` has nothing to do.
bool has_encoding(const Chunk& chunk);

/// Any bytes give a valid chunk or an error.
Result<ChunkRef> read_chunk(ByteReader& in, const Palette& palette);

/// Those of its rock and its soft paint, in order of id.
std::vector<MaterialId> materials_in(const Chunk& chunk);

/// Equal for equal voxels in the same place, whatever else the palette has, and in any order.
std::uint64_t hash_chunk(ChunkPos position, const Chunk& chunk, const Palette& palette);

}  // namespace karst::detail
