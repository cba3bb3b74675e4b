#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <karst/result.hpp>

namespace karst::console {

/// Splits a line at its spaces and drops its comment. A quote that begins a word, or follows an
/// equals sign, runs to the next such quote. Nothing is an escape, so a Windows path can be typed
/// as it is.
Result<std::vector<std::string>> split_words(std::string_view line);

}  // namespace karst::console
