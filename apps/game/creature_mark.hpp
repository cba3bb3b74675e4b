#pragma once

#include "game/messages.hpp"

namespace karst::game {

/// Set in the number under which a creature is shown among the players. No player's gets as high.
inline constexpr std::uint32_t creature_mark = 1U << 31;

constexpr bool is_creature(const OtherPlayer& other) {
    return (other.author.value & creature_mark) != 0;
}

}  // namespace karst::game
