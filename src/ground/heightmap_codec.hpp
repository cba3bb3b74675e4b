#pragma once

#include <karst/layout.hpp>

#include "core/bytes.hpp"

// A heightmap as saves and the wire hold it, without loss.
namespace karst::detail {

void write_heightmap(ByteWriter& out, const Heightmap& map);
/// Marks the reader as failed if the bytes are damaged.
Heightmap read_heightmap(ByteReader& in);

/// The name by which a layout refers to the map.
std::uint64_t hash_heightmap(const Heightmap& map);

}  // namespace karst::detail
