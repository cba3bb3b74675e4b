#pragma once

#include <karst/server.hpp>

#include "net/rpc_transport.hpp"
#include "nodes/signals.hpp"

namespace karst::godot {

class DiggerNode;
class WorldNode;

/// Serves a KarstWorld to the other peers.
class Host {
public:
    /// The world must outlive it.
    static Result<std::unique_ptr<Host>> start(WorldNode& node, World& world);
    explicit Host(WorldNode& node);

    RpcTransport& transport() { return transport_; }
    /// Call it before each update of the world.
    void update(double seconds, Signals& signals);
    /// Tells a player's client to move them.
    void teleport(const Teleport& teleport);
    /// Null unless that peer has joined.
    Digger* digger_of(std::int64_t peer);
    /// 0 for the game itself, and for this machine's own players.
    std::int64_t peer_of(AuthorId author);

private:
    struct Player {
        std::int64_t peer = 0;
        std::uint64_t teleports = 0;
    };

    void handle(const ServerEvent& event, Signals& signals);
    /// The one whose authority is that peer, or null.
    DiggerNode* node_of(std::int64_t peer) const;

    WorldNode& node_;
    RpcTransport transport_;
    std::optional<Server> server_;
    std::map<PeerId, Player> players_;
};

}  // namespace karst::godot
