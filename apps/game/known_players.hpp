#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace karst::game {

/// The identities that have lately proved the password. They need not wait behind those who guess.
class KnownPlayers {
public:
    /// Past so many, the one that joined longest ago is forgotten.
    static constexpr std::size_t capacity = 4096;
    /// In a row, after which a player counts as a stranger.
    static constexpr int free_tries = 3;

    KnownPlayers() = default;
    /// From `to_text`.
    explicit KnownPlayers(std::string_view text);
    std::string to_text() const;

    /// False if the identity has none left.
    bool spend_try(std::string_view identity);
    void add(std::string_view identity);

private:
    struct Player {
        std::string prefix;  ///< Of the identity.
        int tries = free_tries;
    };

    std::deque<Player> players_;  ///< The latest is the last.
};

}  // namespace karst::game
