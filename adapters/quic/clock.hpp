#pragma once

#include <chrono>
#include <cstdint>
#include <limits>

namespace karst::quic {

/// Nanoseconds, as ngtcp2 counts both moments and spans.
using Time = std::uint64_t;

inline constexpr Time millisecond = 1'000'000;
inline constexpr Time second = 1000 * millisecond;
inline constexpr Time never = std::numeric_limits<Time>::max();

/// `seconds` must be finite and not negative.
constexpr Time from_seconds(double seconds) { return static_cast<Time>(seconds * second); }

/// Never runs backwards, which would abort ngtcp2.
inline Time now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace karst::quic
