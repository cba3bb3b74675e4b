#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <karst/quic.hpp>
#include <karst/scene.hpp>
#include <karst/world.hpp>

#include "game/authority.hpp"
#include "game/client_session.hpp"
#include "game/creature_mark.hpp"
#include "game/hosted_world.hpp"
#include "game/hosting.hpp"
#include "game/pathfinder.hpp"
#include "game/throwables.hpp"
#include "game/walker.hpp"

namespace karst::game {

inline constexpr double tick_seconds = 1.0 / 30;

/// A host is a server with a player of its own.
enum class Role { local, server, host, client };

/// A running world and the player in it, wherever the authority is.
class Session {
public:
    virtual ~Session() = default;

    virtual Role role() const = 0;
    virtual World& world() = 0;
    /// The world and the scene's [ground].
    virtual WalkableGround land() const = 0;
    virtual const Presentation& presentation() const = 0;
    /// Null on a client.
    virtual Authority* authority() = 0;
    /// Null unless others can join.
    virtual Hosting* hosting() { return nullptr; }
    /// Creatures too: see is_creature.
    virtual std::vector<OtherPlayer> others() const = 0;
    /// A server's stays at the spawn, in nobody's way.
    virtual const Walker& player() const = 0;

    /// Of the player's tool. A server has none.
    virtual const DiggerDef& rules() const = 0;
    /// What the player has to build with, if the rules have a supply.
    virtual double supply() const = 0;

    /// Moves the player, serves the network and updates the world. Fails once a client has been
    /// turned away, a server's save can no longer be written, or memory has run out.
    virtual Result<> step(const MoverInput& input, double seconds) = 0;
    /// Steps for that long: at once on a local world, and by the clock where others share it.
    Result<> play(const MoverInput& input, double seconds);
    /// Sleeps until the network has work for `step`, or for `seconds` at most.
    virtual void wait(double seconds) = 0;

    /// Lets time pass until the rate cap allows another use of the tool.
    virtual Result<> wait_for_cap() = 0;
    /// Uses the player's tool, and waits for the outcome.
    virtual Result<EditResult> use(const ToolRequest& request) = 0;
    /// The same without waiting: the outcome comes from take_outcomes.
    virtual void start_use(const ToolRequest& request) = 0;
    virtual std::vector<Result<EditResult>> take_outcomes() = 0;

    /// Throws, shoots or drops from the player's eye, and waits for the outcome.
    virtual Result<> act(Act kind, Vec3 aim) = 0;
    /// The same without waiting: a server's refusal comes from take_outcomes.
    virtual Result<> start_act(Act kind, Vec3 aim) { return act(kind, aim); }
    /// On a client, those near the player.
    virtual std::vector<Projectile> projectiles() const = 0;

    /// On a client, waits until the world has all that the server has now for the player and for
    /// its viewers.
    virtual Result<> catch_up() = 0;
    /// On a client, waits for the ground that a query has lacked. Gives whether it had asked for
    /// any.
    virtual Result<bool> fetch() { return false; }

    /// For a debug view. Null until a creature or a path has needed it.
    const Navigation* navigation() const { return pathfinder_.navigation(); }
    /// Has the mesh built around the player, in place of where it is kept now.
    void keep_navigation_at_player();
    /// For a Walker, on the ground as it is now. It waits for the mesh.
    Result<Path> find_path(WorldPos from, WorldPos to, double max_detour);

    virtual std::map<std::string, std::int64_t> stats() const = 0;

protected:
    explicit Session(int threads) : pathfinder_(threads) {}

    /// Updates the world, and hands its events to all who follow them.
    virtual void update_world(double seconds) = 0;
    Pathfinder& pathfinder() { return pathfinder_; }

private:
    Pathfinder pathfinder_;
};

/// A world of this program's own.
Result<std::unique_ptr<Session>> open_local(const HostDef& def);

/// The same, shared with all who connect.
Result<std::unique_ptr<Session>> serve(const HostDef& def, ServeDef serving,
                                       std::unique_ptr<QuicTransport> transport);

/// Connects, and waits for the layout, the player's place and the ground around that.
Result<std::unique_ptr<Session>> join(const JoinDef& def);

}  // namespace karst::game
