#pragma once

#include <cstdint>
#include <string>

#include "files.hpp"
#include "mesh_materials.hpp"

// Assimp hangs or aborts on some damaged files, misreads some sound ones, and allocates what a
// header claims. A screen refuses the first kind and rewrites the second before Assimp sees them.
namespace karst::formats {

/// These two fill in `kept`, unless it is null.
Result<> screen_obj(std::string& content, MeshMaterials* kept);
Result<> screen_ply(std::string& content, MeshMaterials* kept);

Result<> screen_stl(std::string& content);

Result<> screen_gltf(std::string& content);
Result<> screen_glb(std::string& content);
Result<> screen_fbx(std::string& content);

Result<> check_triangle_count(std::uint64_t triangles);

/// Removes a UTF-8 byte-order mark, and refuses UTF-16.
Result<> drop_mark(std::string& content);

}  // namespace karst::formats
