#pragma once

#include <span>

#include "game/remote_walker.hpp"

namespace karst::game {

/// What one client has been shown of the players.
class PlayerView {
public:
    /// The next PlayerSnapshot of a player, with the nearest of `everyone` within `sight` metres.
    /// None if it says nothing new, unless it is `needed`.
    std::optional<Bytes> next(AuthorId author, const RemoteWalker& body,
                              std::span<const OtherPlayer> everyone, double sight, bool is_needed);

private:
    std::uint32_t serial_ = 0;
    Bytes last_;
    int repeats_ = 0;
};

}  // namespace karst::game
