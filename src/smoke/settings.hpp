#pragma once

#include <cstdint>
#include <karst/edit.hpp>
#include <karst/result.hpp>
#include <karst/smoke.hpp>
#include <vector>

namespace karst::detail {

/// Times of smoke are whole milliseconds, so that they are the same everywhere.
using Millis = std::int64_t;
inline constexpr Millis never = INT64_MAX / 4;

Millis to_millis(double seconds);

/// A definition as whole numbers, which is how it travels.
using SmokeNumbers = std::vector<std::int64_t>;

SmokeNumbers numbers_of(const SmokeDef& def);
SmokeDef smoke_of(const SmokeNumbers& numbers);
/// To a millimetre.
WorldPos rounded(WorldPos position);

Result<> check(const SmokeDef& def);
Result<> check(const SmokeHole& hole);

/// The hole that an explosion opens.
SmokeHole hole_of(const Explosion& explosion);

}  // namespace karst::detail
