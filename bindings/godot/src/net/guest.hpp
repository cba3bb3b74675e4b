#pragma once

#include "net/placement.hpp"
#include "net/rpc_transport.hpp"
#include "nodes/signals.hpp"
#include "nodes/stage.hpp"

namespace karst::godot {

class DiggerNode;

/// Joins the KarstWorld of the peer that is the server.
class Guest {
public:
    explicit Guest(WorldNode& node);

    RpcTransport& transport() { return *transport_; }
    /// Null until the ground around the player has first arrived.
    Stage* stage() { return has_ground_ ? stage_.get() : nullptr; }
    Client* client() { return has_ground_ ? stage_->client() : nullptr; }
    /// Whether the server has let it in, and has not ended the connection since.
    bool is_admitted() const { return catching_up_.has_value(); }

    /// Call it before each update of the stage. True when the ground has just arrived.
    bool update(double seconds, Signals& signals);
    Result<RequestId> use(const DiggerNode& digger, const ToolRequest& request);

private:
    Placement placement() const;
    void report(const Placement& placement, Delivery delivery);
    bool take_replies(Signals& signals);
    void fail(const Error& error, Signals& signals);

    WorldNode& node_;
    std::unique_ptr<RpcTransport> transport_;
    std::unique_ptr<Stage> stage_;
    std::optional<RequestId> catching_up_;
    /// The digger's instance id, and its tool.
    std::map<RequestId, std::pair<std::uint64_t, Tool>> requests_;
    std::uint64_t teleports_ = 0;
    double since_report_ = 0;
    bool has_ground_ = false, is_refused_ = false;
};

}  // namespace karst::godot
