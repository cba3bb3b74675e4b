#pragma once

#include <filesystem>
#include <string>

#include <karst/import.hpp>

#include "mesh_materials.hpp"

namespace karst::formats {

/// The triangles of a screened file, welded by position. `format` is its extension without the dot,
/// and `folder` is where a glTF's buffers lie. Without `trimmings` it reads only the mesh.
Result<SkinFile> read_with_assimp(const std::string& content, const std::string& format,
                                  const std::filesystem::path& folder,
                                  const MeshMaterials* trimmings);

}  // namespace karst::formats
