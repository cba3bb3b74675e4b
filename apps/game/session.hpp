#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <karst/quic.hpp>
#include <karst/scene.hpp>
#include <karst/world.hpp>

#include "game/walker.hpp"

namespace karst::game {

/// A running world and the player in it, wherever the authority is.
class Session {
public:
    virtual ~Session() = default;

    virtual World& world() = 0;
    virtual const Walker& player() const = 0;

    /// Moves the player, serves the network and updates the world. Fails once a client has lost
    /// its server.
    virtual Result<> step(const WalkInput& input, double seconds) = 0;

    /// Uses the player's tool, and waits for the outcome.
    virtual Result<EditResult> use(const ToolRequest& request) = 0;
    /// The same without waiting: the outcome comes from take_outcomes.
    virtual void start_use(const ToolRequest& request) = 0;
    virtual std::vector<Result<EditResult>> take_outcomes() = 0;

    /// On a client, waits until the world has all that the server has now.
    virtual Result<> catch_up() = 0;
    virtual std::map<std::string, std::int64_t> stats() const = 0;
};

struct HostDef {
    Scene scene;
    WorldOptions options;
    std::filesystem::path save;  ///< Empty: nothing is stored.
};

/// A world of this program's own. The caller saves it, with World::save.
Result<std::unique_ptr<Session>> open_local(const HostDef& def);

/// Connects, and waits for the layout and the player's place.
Result<std::unique_ptr<Session>> join(const QuicDef& server, const WorldOptions& options);

}  // namespace karst::game
