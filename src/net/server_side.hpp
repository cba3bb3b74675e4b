#pragma once

#include <deque>
#include <map>
#include <memory>

#include "net/client_replicator.hpp"
#include "net/coarse_changes.hpp"
#include "net/request_validator.hpp"
#include "net/smoke_replicator.hpp"

namespace karst::detail {

/// The server's half of the protocol.
class ServerSide final : ChangeListener {
public:
    /// Makes the tool of a player who joins.
    using DiggerSource = std::function<Digger(std::string_view owner)>;

    struct Rules {
        Diggers& diggers;
        Interiors& interiors;
        DiggerSource make_digger;
    };

    ServerSide(VolumeSet& volumes, Clouds& clouds, Rules rules, Transport& transport,
               ServerDef def);
    ~ServerSide() override { clouds_.watch({}); }

    void update(double seconds);
    std::span<const ServerEvent> events() const { return events_; }
    Digger* digger(PeerId id);
    Result<> send(PeerId id, ByteView bytes, Delivery delivery);
    Result<> kick(PeerId id, std::string_view reason);
    double time() const { return time_; }
    const VoxelHistory& past() const { return past_; }
    ServerStats stats() const;

private:
    /// A peer that has been let in.
    struct Player {
        Player(ServerSide& server, PeerId id, const std::string& owner);

        Digger digger;
        MessageSender connection;
        ClientReplicator feed;
        SmokeReplicator smoke;
        RequestValidator validator;
        Bytes rules_sent;
        std::optional<double> waiting_since;  ///< For an interior to be read.
        std::optional<Error> refusal;         ///< Of the request that has waited.
        bool is_new = true;                   ///< Until the game has had its turn to place them.
    };

    struct Peer {
        std::string identity;
        double since = 0, last_heard = 0;
        std::optional<std::string> owner;  ///< Once it has been admitted.
        double messages_owed = 0;          ///< That the rate has yet to pay off.
        bool is_dropped = false;
        std::deque<Bytes> inbox;
        std::unique_ptr<Player> player;  ///< It outlasts a drop, until the transport confirms that.
    };

    void changed(const VolumeState& volume, const ChunkChanges& record,
                 const VoxelEdit* edit) override;
    void rebased(const VolumeState& volume, const VoxelBox& box) override;
    void retooled(const VolumeState& volume) override;
    void listed(const PlantId& plant) override;
    void cued(const Cue& cue) override;
    void crumbles(const std::optional<Blast>& blast) override;
    void posed(const VolumeState& /*volume*/) override { posed_at_ = time_; }
    void reported(const Edited& edited) override;
    void placed(const VolumeState& volume, VolumeEvent::Kind how) override;
    void for_each_player(const std::function<void(Player&)>& visit);
    void send_cues();
    void mark_stale(const CoarseChanges::Chunks& changed);

    void receive(Transport::Event event);
    void read_inbox(PeerId id, Peer& peer);
    /// Whether the use is a way into an interior that a worker has yet to read.
    bool must_wait(Peer& peer, ByteReader use);
    /// Lets in a peer that has been admitted, once it is clear that no dead connection of the same
    /// owner has their author id. Gives whether it has.
    bool welcome(PeerId id, Peer& peer);
    /// An error is the reason to drop the peer.
    Result<> greet(Peer& peer, ByteReader in);
    Result<> handle(PeerId id, Player& player, ByteReader in);
    Result<> handle_unreliable(PeerId id, Player& player, ByteReader in);
    Result<> handle_request(PeerId id, Player& player, ToServer kind, ByteReader& in);
    Result<> handle_repair(Player& player, ByteReader& in);
    void send_rules(Player& player);
    void send_backlogs(double seconds);
    Result<Peer*> find_player(PeerId id);
    void drop(PeerId id, Peer& peer, const Error& reason);

    Clouds& clouds_;
    Rules rules_;
    Transport& transport_;
    ServerDef def_;
    double time_ = 0, posed_at_ = 0;
    Bytes crumbling_;  ///< The message that goes before the next change.
    VoxelHistory past_;
    EncodedChunkCache chunk_cache_;
    ServerStats stats_;
    std::map<PeerId, Peer> peers_;
    PeerId first_served_;
    std::vector<Cue> cues_;  ///< They wait for the edit that they may go along with.
    CoarseChanges far_changes_;
    std::vector<ServerEvent> events_;
};

Result<> check(const ServerDef& def);

}  // namespace karst::detail
