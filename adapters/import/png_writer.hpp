#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include <karst/result.hpp>

namespace karst::formats {

/// Writes a grey PNG of 8 or 16 bits, from its samples row after row.
Result<> write_png(const std::filesystem::path& file, int columns,
                   std::span<const std::uint8_t> samples);
Result<> write_png(const std::filesystem::path& file, int columns,
                   std::span<const std::uint16_t> samples);

}  // namespace karst::formats
