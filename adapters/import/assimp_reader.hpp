#pragma once

#include <filesystem>
#include <string>

#include <karst/result.hpp>
#include <karst/shapes.hpp>

namespace karst::formats {

/// The triangles of a screened file, welded by position. `format` is its extension without the dot,
/// and `folder` is where a glTF's buffers lie.
Result<TriangleMesh> read_with_assimp(const std::string& content, const std::string& format,
                                      const std::filesystem::path& folder);

}  // namespace karst::formats
