#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

// What scenes and commands have in common: words that people type, and messages about them.
namespace karst {

/// `text` with its control characters spelled out, so that it cannot break a line or steer a
/// terminal.
std::string printable(std::string_view text);

/// The same in double quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// Changes only A to Z.
std::string lower_case(std::string_view text);

/// The end of a message about an unknown word: the choice that it misspells, or else all of them.
std::string suggest(std::string_view word, std::span<const std::string_view> choices);

/// Paths are UTF-8 in scenes, commands and messages, whatever the system's code page is.
std::filesystem::path path_from_text(std::string_view text);
std::string printable_path(const std::filesystem::path& path);

}  // namespace karst
