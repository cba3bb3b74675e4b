#include "game/known_players.hpp"

#include <algorithm>

namespace karst::game {
namespace {

/// Whoever made a key that matches in so many hex digits would gain only three tries.
constexpr std::size_t known_digits = 16;

}  // namespace

KnownPlayers::KnownPlayers(std::string_view text) {
    for (; text.size() > known_digits && players_.size() < capacity;
         text.remove_prefix(known_digits + 1))
        players_.push_back({std::string(text.substr(0, known_digits))});
}

std::string KnownPlayers::to_text() const {
    std::string text;
    for (const Player& player : players_) {
        if (player.tries > 0) text.append(player.prefix).push_back('\n');
    }
    return text;
}

bool KnownPlayers::spend_try(std::string_view identity) {
    const auto found =
        std::ranges::find(players_, identity.substr(0, known_digits), &Player::prefix);
    if (found == players_.end() || found->tries == 0) return false;
    --found->tries;
    return true;
}

void KnownPlayers::add(std::string_view identity) {
    const std::string_view prefix = identity.substr(0, known_digits);
    std::erase_if(players_, [&](const Player& player) { return player.prefix == prefix; });
    if (players_.size() == capacity) players_.pop_front();
    players_.push_back({std::string(prefix)});
}

}  // namespace karst::game
