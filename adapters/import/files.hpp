#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

#include <karst/result.hpp>

// Errors here give the cause only; the caller knows what to call the file.
namespace karst::formats {

inline constexpr std::string_view model_kinds = ".obj, .stl, .ply, .gltf, .glb, .fbx, .dae or .vox";

std::string utf8(const std::filesystem::path& file);
std::filesystem::path path_of(std::string_view utf8);
/// The path in double quotes, as UTF-8.
std::string in_quotes(const std::filesystem::path& file);
/// The start of what a file or a library says, fit for a line of a log.
std::string in_one_line(std::string_view text);
std::string lower_case(std::string text);

Error damaged(std::string cause);
/// `error`, with the name of the file.
Error export_failure(const std::filesystem::path& file, const Error& error);

/// With its dot.
std::u8string lower_case_extension(const std::filesystem::path& file);

/// Refuses all but a regular file, since reading a pipe or a device may never end.
Result<std::ifstream> open_to_read(const std::filesystem::path& file);

/// In bytes. It leaves the stream at its start.
std::streamoff length_of(std::istream& file);

/// All of a regular file of under 2 GiB.
Result<std::string> read_file(const std::filesystem::path& file);

/// Gives `file` all that `write` produces, or leaves it as it was.
Result<> replace_file(const std::filesystem::path& file,
                      const std::function<Result<>(std::ostream&)>& write);

}  // namespace karst::formats
