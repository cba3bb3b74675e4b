#pragma once

#include <karst/result.hpp>
#include <karst/shapes.hpp>
#include <karst/storage.hpp>

namespace karst::scene {

/// Little-endian words of 8 bytes: the number of positions, their coordinates, and the indices.
Bytes to_bytes(const TriangleMesh& mesh);
Result<TriangleMesh> mesh_from_bytes(ByteView bytes);

}  // namespace karst::scene
