#pragma once

#include <string>
#include <vector>

#include <filesystem>
#include <karst/server.hpp>

#include "game/tick_meter.hpp"

namespace karst::game {

struct ServeDef {
    /// But for its digger, which is the scene's, and who may join. A third of a tick may go to
    /// catching clients up.
    ServerDef server = {.catch_up_budget = 0.011};
    std::string password;
    std::filesystem::path allow_list;
    bool logs_requests = false;
    bool has_player = false;  ///< Whether whoever runs it plays too.
    /// Whether it may listen beyond loopback with neither a password nor an allow list.
    bool is_open = false;
};

/// What only a server has.
class Hosting {
public:
    struct Player {
        AuthorId author;
        std::string identity;
        WorldPos feet;
    };

    virtual ~Hosting() = default;

    /// Those who have joined.
    virtual std::vector<Player> players() const = 0;
    virtual Result<> kick(AuthorId player, std::string_view reason) = 0;
    virtual const TickMeter& ticks() const = 0;
    /// The sum of the seconds of all steps.
    virtual double seconds_served() const = 0;
};

}  // namespace karst::game
