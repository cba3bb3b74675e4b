#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <karst/result.hpp>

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

/// The index of `word`, in any case, among `choices`. `subject` is as in "unknown tool".
Result<std::size_t> find_word(std::string_view subject, std::string_view word,
                              std::span<const std::string_view> choices);

/// None unless all of `word` is a finite number, such as -2.5, +1 or 1e3.
std::optional<double> parse_number(std::string_view word);

/// Paths are UTF-8 in scenes, commands and messages, whatever the system's code page is.
std::filesystem::path path_from_text(std::string_view text);
/// The same for a path in a scene or a script, where a backslash parts folders on every system.
std::filesystem::path portable_path(std::string text);
std::string printable_path(const std::filesystem::path& path);

}  // namespace karst
