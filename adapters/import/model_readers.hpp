#pragma once

#include <string_view>

#include "files.hpp"
#include "model_builder.hpp"

// Each takes all of a file that is not empty.
namespace karst::formats {

Result<> read_obj(std::string_view content, ModelBuilder& model);
Result<> read_ply(std::string_view content, ModelBuilder& model);
Result<> read_stl(std::string_view content, ModelBuilder& model);
Result<> read_vox(std::string_view content, ModelBuilder& model);

// These go through libraries that a damaged file can crash or hang.
Result<> read_gltf(std::string_view content, ModelBuilder& model);
Result<> read_fbx(std::string_view content, ModelBuilder& model);
Result<> read_collada(std::string_view content, ModelBuilder& model);

/// Runs `read` in a child process with caps on its memory and time, which grow with the file's
/// size. On Windows it runs in this one.
Result<SkinFile> read_in_child(std::size_t file_bytes,
                               const std::function<Result<SkinFile>()>& read);

/// The bytes must be there.
inline std::uint32_t little_endian_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t value = 0;
    for (int i = 3; i >= 0; --i) value = value << 8 | static_cast<unsigned char>(bytes[offset + i]);
    return value;
}

}  // namespace karst::formats
