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
struct SmokeNumbers {
    std::vector<std::int64_t> fields;  ///< A list has its length here.
    std::vector<std::int64_t> items;   ///< The fields of the lists' items.
};

SmokeNumbers numbers_of(const SmokeDef& def);
/// `next_item` gives each number of `items` in turn. The points of curves come in order of time.
SmokeDef smoke_of(std::span<const std::int64_t> fields,
                  const std::function<std::int64_t()>& next_item);
/// As it arrives.
SmokeDef rounded(const SmokeDef& def);
/// To a millimetre.
WorldPos rounded(WorldPos position);

Result<> check(const SmokeDef& def);
Result<> check(const SmokeHole& hole);

/// The hole that an explosion opens.
SmokeHole hole_of(const Explosion& explosion);

}  // namespace karst::detail
