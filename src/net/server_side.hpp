#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>

#include <karst/server.hpp>

#include "net/feed.hpp"

namespace karst::detail {

/// The server's half of the protocol.
class ServerSide final : ChangeListener {
public:
    /// Makes the tool of a player who joins.
    using DiggerSource = std::function<Digger(std::string_view identity)>;

    ServerSide(VolumeSet& volumes, Transport& transport, DiggerSource make_digger);

    void update();
    std::span<const ServerEvent> events() const { return events_; }
    Digger* digger(PeerId id);
    Result<> send(PeerId id, ByteView bytes);
    ServerStats stats() const;

private:
    struct Peer {
        enum class Stage { connected, loading, joined, dropped };

        std::string identity;
        Stage stage = Stage::connected;
        LayoutParcel layout;
        std::vector<VolumeId> known;  ///< Those that the layout has.
        std::set<VolumeId> placed;    ///< Since it was packed.
        std::deque<Bytes> inbox;
        std::optional<Feed> feed;
        std::optional<Digger> digger;
        bool is_new = true;  ///< Until the game has had its turn to place the player.
    };

    void changed(const VolumeState& volume, const Record& record, const VoxelEdit* edit) override;
    void rebased(const VolumeState& volume, const VoxelBox& box) override;
    void listed(const PlantId& plant) override;
    void placed(const VolumeState& volume, VolumeEvent::Kind how) override;

    void receive(Transport::Event event);
    void read_inbox(PeerId id, Peer& peer);
    /// An error is the reason to drop the peer.
    Result<> handle(PeerId id, Peer& peer, ByteReader in);
    Result<> handle_joined(PeerId id, Peer& peer, ToServer kind, ByteReader& in);
    Result<> welcome(PeerId id, Peer& peer);
    void send_layout(PeerId id, Peer& peer);
    void mark_stale(VolumeId volume);
    void drop(PeerId id, Peer& peer, const std::string& reason);

    Transport& transport_;
    DiggerSource make_digger_;
    PackedLayouts layouts_;
    std::map<PeerId, Peer> peers_;
    std::vector<ServerEvent> events_;
    ServerStats stats_;
};

}  // namespace karst::detail
