#pragma once

#include <cstdint>
#include <filesystem>

#include <karst/shapes.hpp>
#include <karst/world.hpp>

namespace karst {

/// Reads a PNG of any depth and colour type. Samples are the grey or red values as stored.
Result<Heightmap> read_heightmap(const std::filesystem::path& file);

/// Reads the triangles of an OBJ, STL, PLY, glTF, GLB or FBX file, by its extension, as one mesh
/// with node transforms applied. Lengths are as stored, except that an FBX's unit becomes metres.
Result<TriangleMesh> read_mesh(const std::filesystem::path& file);

/// Writes the closed surface of every volume, in world coordinates, as .obj or .glb by the file's
/// extension: at full detail, or as a viewer there gets it. Gives the number of triangles.
Result<std::int64_t> export_surface(const World& world, const std::filesystem::path& file,
                                    std::optional<WorldPos> viewer = {});

/// World::export_edits and World::import_edits, with the bytes in a file. An export replaces no
/// file but one of edits.
Result<> export_edits(const World& world, VolumeId volume, const std::filesystem::path& file);
Result<EditResult> import_edits(World& world, VolumeId volume, const std::filesystem::path& file);

}  // namespace karst
