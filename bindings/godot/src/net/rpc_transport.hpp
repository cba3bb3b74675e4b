#pragma once

#include <map>

#include <karst/transport.hpp>

#include "engine/values.hpp"

namespace karst::godot {

/// Carries Karst's messages as remote calls of one node, over the game's own MultiplayerAPI.
class RpcTransport final : public Transport {
public:
    /// The node's methods, one for each Channel. Each passes its two arguments to `receive`.
    static constexpr std::array<const char*, 3> methods{"_karst_live", "_karst_bulk",
                                                        "_karst_unreliable"};
    /// What names a peer to the server, or nothing if the game does not.
    using Identify = std::function<std::string(std::int64_t peer)>;

    /// Call it before the node can get any remote call.
    static void configure(const gd::Node& node, std::int64_t bulk_channel);

    /// With `identify` it is a server's.
    explicit RpcTransport(gd::Node node, Identify identify = {});
    RpcTransport(const RpcTransport&) = delete;
    RpcTransport& operator=(const RpcTransport&) = delete;
    ~RpcTransport() override;

    void receive(std::int64_t head, const Bytes& bytes);
    /// Its id in the MultiplayerAPI; 0 once it has gone.
    std::int64_t godot_peer(PeerId peer) const;

    std::vector<Event> poll() override;
    void send(PeerId peer, Channel channel, ByteView message) override;
    std::size_t max_unreliable_bytes() const override { return 1200; }
    void flush() override;
    std::size_t queued_bytes(PeerId peer, Channel channel) const override;
    void close(PeerId peer, std::string_view reason) override;

private:
    /// The first three are those of Channel.
    enum class Kind { live, bulk, unreliable, hello, acknowledge, goodbye };
    /// Bytes, for each reliable channel.
    using Counts = std::array<std::uint64_t, 2>;

    struct Link {
        std::int64_t peer = 0;
        /// The client picks it, so that what is left of an earlier connection is ignored.
        std::int64_t number = 0;
        Counts sent = {}, acknowledged = {}, received = {};
        bool owes_acknowledgement = false;
    };

    void call(const Link& link, Kind kind, ByteView bytes) const;
    void open(std::int64_t peer, std::int64_t number);
    void end(PeerId peer, std::string reason);
    bool is_connected(std::int64_t peer) const;

    gd::Node node_;
    Identify identify_;
    std::map<PeerId, Link> links_;
    std::map<std::int64_t, PeerId> ids_;
    PeerId last_id_;
    std::vector<Event> events_;
    /// Of a client, until the server answers.
    std::int64_t own_number_ = 0, next_hello_ = 0;
};

}  // namespace karst::godot
