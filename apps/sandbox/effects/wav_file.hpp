#pragma once

#include <filesystem>

#include <karst/result.hpp>

#include "sandbox/effects/sound.hpp"

namespace karst::sandbox {

/// Takes any rate, and mixes all channels into one.
Result<Samples> read_wav(const std::filesystem::path& file);

}  // namespace karst::sandbox
