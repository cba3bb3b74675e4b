#pragma once

#include <map>
#include <memory>
#include <optional>

#include <karst/client.hpp>
#include <karst/quic.hpp>

#include "game/hosted_world.hpp"
#include "game/password_client.hpp"
#include "game/predicted_walker.hpp"
#include "game/stopwatch.hpp"

namespace karst::game {

struct JoinDef {
    QuicDef link;
    WorldOptions options;
    std::string password;
    bool predicts = true;
    std::filesystem::path cache;  ///< Empty, or in use by another program: none.
    Log log = [](std::string_view) {};
    bool keeps_ground = true;  ///< If not, the player is only where the server says.
};

/// A player on a server. No call waits. If the connection is lost after the player has arrived, it
/// goes on trying to make a new one.
class ClientSession {
public:
    static Result<std::unique_ptr<ClientSession>> connect(const JoinDef& def);
    ClientSession(JoinDef def, std::unique_ptr<Storage> cache,
                  std::unique_ptr<BulletPhysics> physics, std::shared_ptr<ReceivedGround> ground,
                  std::unique_ptr<PasswordClient> transport, Client client);

    /// Receives and sends. It fails once there will be no connection again.
    Result<> exchange();
    void wait(double seconds) { transport_->quic().wait(seconds); }

    /// Whether the server has placed the player, and the ground around them is here.
    bool has_arrived() const { return has_arrived_; }
    /// Why the last connection, or attempt at one, has ended; null while there is a new one.
    const Error* loss() const { return loss_ ? &*loss_ : nullptr; }

    // These need the player to have arrived once.
    World& world() { return *world_; }
    WalkableGround land() const { return {*world_, ground_->get()}; }
    const Presentation& presentation() const { return presentation_; }
    const BulletPhysics* physics() const { return physics_.get(); }
    const Walker& walker() const { return walker_->walker(); }
    std::vector<OtherPlayer> others() const;
    const std::vector<Projectile>& projectiles() const { return flights_.projectiles; }
    const DiggerDef& rules() const { return client_.rules(); }
    double supply() const { return client_.supply(); }
    bool is_fetching() const { return client_.stats().is_fetching; }

    /// It stands still while there is no server.
    void walk(const MoverInput& input, double seconds);
    Result<RequestId> use(const ToolRequest& request);
    Result<> act(Act kind, Vec3 aim);
    Result<RequestId> catch_up(double distance);
    Result<> audit(std::uint32_t ticks);

    std::vector<Reply> take_replies() { return std::exchange(replies_, {}); }
    std::vector<ActionReply> take_act_replies() { return std::exchange(act_replies_, {}); }
    int unanswered_acts() const { return unanswered_acts_; }
    std::optional<Report> take_report() { return std::exchange(report_, {}); }
    std::map<std::string, std::int64_t> stats() const;

private:
    /// Glides to where it was last seen.
    struct Figure {
        AuthorId author;
        WorldPos shown, seen;
    };

    Result<> receive(const Message& message);
    Result<> see(const PlayerSnapshot& sighting);
    Result<> send_strides();
    Result<> lose(const Error& reason, double seconds);

    JoinDef def_;
    std::unique_ptr<Storage> cache_;
    std::unique_ptr<BulletPhysics> physics_;  ///< Null without WorldOptions::debris.
    std::unique_ptr<PasswordClient> transport_;
    Client client_;
    World* world_ = nullptr;
    Stopwatch clock_;

    Presentation presentation_;
    Bytes ground_parts_;
    std::shared_ptr<ReceivedGround> ground_;
    std::optional<PredictedWalker> walker_;
    std::vector<Figure> figures_;          ///< In order of author.
    std::optional<std::uint32_t> serial_;  ///< Of this connection's latest sighting.
    ProjectileSnapshot flights_;
    RequestId arrival_;
    bool has_arrived_ = false, may_reconnect_ = false, is_in_crowd_ = false;
    double since_strides_ = 0, since_loss_ = 0;
    std::optional<Error> loss_;
    std::string logged_loss_;
    QuicStats earlier_traffic_;
    std::int64_t reconnects_ = 0;

    std::vector<Reply> replies_;
    std::vector<ActionReply> act_replies_;
    int unanswered_acts_ = 0;
    std::optional<Report> report_;
};

}  // namespace karst::game
