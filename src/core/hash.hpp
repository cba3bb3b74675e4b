#pragma once

#include <cstdint>
#include <string>

#include <karst/storage.hpp>

namespace karst::detail {

/// XXH3. Saves and the wire rest on its values.
std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed = 0);

/// Sixteen hexadecimal digits.
std::string hash_text(std::uint64_t hash);

/// Spreads each bit of `value` over all of the result.
constexpr std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

constexpr std::uint64_t combine(std::uint64_t hash, std::int64_t value) {
    return scramble(hash + 0x9E3779B97F4A7C15 * (static_cast<std::uint64_t>(value) * 2 + 1));
}

}  // namespace karst::detail
