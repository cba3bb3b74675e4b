#pragma once

#include <filesystem>

#include <karst/result.hpp>

#include "gltf_library.hpp"

namespace karst::formats {

inline const std::string draco_extension = "KHR_draco_mesh_compression";
inline const std::string meshopt_extension = "EXT_meshopt_compression";
inline const std::string instancing_extension = "EXT_mesh_gpu_instancing";
inline const std::string texture_transform_extension = "KHR_texture_transform";

/// A .gltf or .glb with its buffers. Each image has the bytes that the file holds of it, or else
/// the name of its own file as its `uri`. Indices are not checked, so read them with `at`.
Result<tinygltf::Model> load_gltf(std::string_view content, const std::filesystem::path& folder);

}  // namespace karst::formats
