#pragma once

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "net/client_replicator.hpp"
#include "net/request_validator.hpp"
#include "net/smoke_replicator.hpp"

namespace karst::detail {

/// The server's half of the protocol.
class ServerSide {
public:
    /// Makes the tool of a player who joins.
    using DiggerSource = std::function<Digger(std::string_view owner)>;

    struct Rules {
        Diggers& diggers;
        Interiors& interiors;
        DiggerSource make_digger;
    };
    /// What else it needs of its world.
    struct Services {
        JobSystem* workers;
        std::function<bool()> will_save_soon;
    };

    ServerSide(VolumeSet& volumes, Clouds& clouds, WaterSystem& water, Rules rules,
               Services services, Transport& transport, ServerDef def);
    ServerSide(const ServerSide&) = delete;
    ServerSide& operator=(const ServerSide&) = delete;
    ~ServerSide() { clouds_.watch({}); }

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);
    void follow(const TileChanges& water);
    void tell(std::span<const Impact> impacts);
    void tell(std::span<const StressEvent> stress);

    void update(double seconds);
    std::span<const ServerEvent> events() const { return events_; }
    Digger* digger(PeerId id);
    Result<> send(PeerId id, ByteView bytes, Delivery delivery);
    Result<> kick(PeerId id, std::string_view reason);
    Result<> set_interests(PeerId id, std::span<const Sphere> interests);
    double time() const { return time_; }
    const VoxelHistory& past() const { return past_; }
    ServerStats stats() const;

private:
    /// A peer that has been let in.
    struct Player {
        Player(ServerSide& server, PeerId id, const std::string& owner);

        Digger digger;
        AuthorId author;
        MessageSender connection;
        ClientReplicator feed;
        SmokeReplicator smoke;
        RequestValidator validator;
        Bytes rules_sent;
        std::uint64_t rules_revision = 0;
        double rests_until = 0;               ///< If its feed had nothing left to send.
        std::optional<double> waiting_since;  ///< For what their next request needs to be read.
        bool is_new = true;                   ///< Until the game has had its turn to place them.
    };

    struct Peer {
        std::string identity;
        double since = 0, last_heard = 0;
        std::optional<std::string> owner;  ///< Once it has been admitted.
        double messages_owed = 0;          ///< That the rate has yet to pay off.
        double stall_allowance = 0;        ///< Of its inbox, until that is empty again.
        bool is_dropped = false;
        std::deque<Bytes> inbox;
        std::unique_ptr<Player> player;  ///< It outlasts a drop, until the transport confirms that.
    };

    /// The first of those. It takes a cue along if one goes with it.
    void send_change(std::span<const Commit::Chunks> changes, const Commit& commit,
                     std::vector<Cue>& cues);
    template <class Visit>
    void for_each_player(Visit&& visit) {
        for (Player* player : players_) visit(*player);
    }
    /// Those of the clients who are still in the game.
    template <class Visit>
    void for_each_player(const std::vector<ClientChunkState*>& clients, Visit&& visit) {
        for (const ClientChunkState* client : clients) {
            const auto found = players_by_peer_.find(client->client().peer.value);
            if (found != players_by_peer_.end()) visit(*found->second);
        }
    }
    void tell(const Cue& cue);
    /// It gets nothing more.
    void retire(PeerId id, Peer& peer);

    void receive(Transport::Event event);
    void read_inbox(PeerId id, Peer& peer);
    /// Lets in a peer that has been admitted, once it is clear that no dead connection of the same
    /// owner has their author id. Gives whether it has.
    bool welcome(PeerId id, Peer& peer);
    /// An error is the reason to drop the peer.
    Result<> greet(Peer& peer, ByteReader in);
    Result<> handle(PeerId id, Player& player, ByteReader in);
    Result<> handle_unreliable(PeerId id, Player& player, ByteReader in);
    Result<> handle_request(PeerId id, Player& player, ToServer kind, ByteReader& in);
    /// It sets `waiting_since` in place of an answer while a worker reads what the use needs.
    void handle_use(PeerId id, Player& player, RequestId request, const ToolUse& use);
    Result<> handle_repair(Player& player, ByteReader& in);
    Result<> handle_fetch(Player& player, ByteReader& in);
    Result<> handle_water_fetch(Player& player, ByteReader& in);
    void send_rules(Player& player);
    void drop_those_behind();
    void send_backlogs(double seconds);
    /// Visits all players, from where the last call with that `first` ran out of time.
    void take_turns(std::size_t& first, const Deadline& deadline,
                    const std::function<void(Player&)>& visit);
    Result<Peer*> find_player(PeerId id);
    void drop(PeerId id, Peer& peer, const Error& reason);

    VolumeSet& volumes_;
    Clouds& clouds_;
    Rules rules_;
    Transport& transport_;
    ServerDef def_;
    std::function<bool()> will_save_soon_;
    double time_ = 0, posed_at_ = 0, checked_at_ = 0;
    bool has_time_passed_ = false;  ///< In the last update.
    double stall_allowance_ = 0;    ///< Messages that the last update's length accounts for.
    std::map<VolumeId, WorldPos> range_checked_at_;  ///< Of each body.
    std::set<VolumeId> posed_;                       ///< Since the last update.
    VoxelHistory past_;
    ServedVolumes shared_;
    ServerStats stats_;
    std::map<PeerId, Peer> peers_;
    // Those who are in the game.
    std::vector<Player*> players_;
    std::unordered_map<std::uint32_t, Player*> players_by_peer_, players_by_author_;
    std::size_t first_near_ = 0, first_far_ = 0;  ///< See take_turns.
    std::vector<ServerEvent> events_;
};

Result<> check(const ServerDef& def);

}  // namespace karst::detail
