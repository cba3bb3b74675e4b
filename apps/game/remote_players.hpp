#pragma once

#include <map>
#include <optional>
#include <random>

#include <karst/server.hpp>

#include "game/hosted_world.hpp"
#include "game/hosting.hpp"
#include "game/player_view.hpp"

namespace karst::game {

/// The players who have joined a server: it moves them, and shows them to each other.
class RemotePlayers {
public:
    static Result<RemotePlayers> create(World& world, const WalkableGround& land,
                                        Throwables& throwables, Server& server, const HostDef& host,
                                        const ServeDef& def);

    /// After each update of the server. A report says what the meter does. `ticked` is the seconds
    /// of the ticks that are due.
    void handle_events(const TickMeter& meter, double ticked);
    /// Once a tick, after that. `residents` are the server's own player and its creatures.
    void show(std::span<const OtherPlayer> residents);

    /// In a crowd: those whose packet can wait for their next snapshot, which is most of the cost
    /// of serving them.
    std::vector<PeerId> patient() const;

    std::size_t size() const { return guests_.size(); }
    std::vector<Hosting::Player> players() const;

    /// With no player named, the only one.
    Result<PeerId> find(AuthorId player) const;

private:
    struct Guest {
        AuthorId author;
        std::string identity;
        RemoteWalker body;
        ViewerId viewer;    ///< Keeps the edited chunks around the player in memory.
        VolumeId interior;  ///< That the body is in.
        PlayerView view;
        double audited_at = -1;
        double rested_at = 0;  ///< When their acts so far are paid for, on the server's clock.
        bool sees_flights = false;
    };

    /// One who has joined, until the ground where they start is in memory.
    struct Joiner {
        std::string identity;
        double since = 0;  ///< On the server's clock.
        Vec3 offset;       ///< From the spawn, of the place that is being tried.
        int tries = 0;
    };

    RemotePlayers(World& world, const WalkableGround& land, Throwables& throwables, Server& server,
                  const HostDef& host, const ServeDef& def);

    bool is_due(PeerId peer) const;
    void admit_joiners();
    void welcome(PeerId peer, const std::string& identity, WorldPos feet);
    void see_off(PeerId peer, std::string_view reason);
    void follow_teleport(PeerId peer, Guest& guest);
    /// Takes the steps that have been noted.
    void move(PeerId peer, Guest& guest);
    void move_all();
    void receive(PeerId peer, Guest& guest, const ServerEvent& event, const TickMeter& meter);
    Result<> try_act(PeerId peer, Guest& guest, const ActionMessage& deed);
    void act(PeerId peer, Guest& guest, const ActionMessage& deed);
    void show_flights(PeerId peer, Guest& guest, std::vector<Projectile> projectiles);
    void log_use(const Guest& guest, const ServerEvent& event) const;
    void place(PeerId peer, const Guest& guest);
    void show_now(PeerId peer, Guest& guest);
    void show_players();
    /// None while the ground there is being read.
    std::optional<WorldPos> find_start(Joiner& joiner, const Digger& tool);
    Vec3 random_offset();

    World& world_;
    WalkableGround land_;
    Throwables& throwables_;
    Server& server_;
    std::optional<WorldPos> spawn_;
    double spawn_radius_, sight_;
    bool logs_requests_;
    Log log_;
    std::vector<Bytes> scene_messages_;
    std::mt19937_64 random_;
    std::map<PeerId, Joiner> joiners_;
    std::map<PeerId, Guest> guests_;
    std::vector<OtherPlayer> everyone_;  ///< As of the last tick.
    std::uint32_t ticks_ = 0;
};

}  // namespace karst::game
