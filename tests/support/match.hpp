#pragma once

#include <list>
#include <map>

#include <karst/client.hpp>
#include <karst/server.hpp>
#include <limits>

#include "support/pipes.hpp"
#include "support/standing.hpp"
#include "support/worlds.hpp"

namespace karst::test {

/// So that what an update sends does not depend on the machine's speed.
inline ServerDef unhurried(ServerDef def = {}) {
    def.catch_up_budget = std::numeric_limits<double>::infinity();
    return def;
}

struct Player {
    explicit Player(const ClientDef& def) : client(must(Client::create(pipe, def))) {}

    World& world() { return *client.world(); }

    PipeEnd pipe;
    Client client;
    WorldPos start;
    std::map<RequestId, Result<EditResult>> replies;
    std::vector<Cue> cues;
    Result<> state;
};

/// A server whose game stands each player who joins at their start, and its clients.
struct Match {
    static constexpr double tick = 1.0 / 30;

    explicit Match(const Layout& layout = {.volumes = {flat_ground()}}, const ServerDef& def = {},
                   const WorldOptions& options = {})
        : world(must(World::create(layout, options))),
          server(must(Server::create(world, pipe, unhurried(def)))) {}

    void step(int ticks = 1) {
        for (; ticks > 0; --ticks) {
            pipe.now += tick;
            server.update(tick);
            world.update(tick);
            events.insert(events.end(), server.events().begin(), server.events().end());
            for (Player& player : players) step_client(player);
        }
    }

    /// With no identity, it gets one that no other has.
    Player& connect(const ClientDef& def = {}, const std::string& identity = {},
                    const PipeEnd::Link& link = {}) {
        const std::string own =
            players.empty() ? "a player" : "player " + std::to_string(players.size() + 1);
        players.emplace_back(def).pipe.connect(pipe, identity.empty() ? own : identity, link);
        return players.back();
    }

    /// Returns once it is in, with no volume yet.
    Player& let_in(Player& player) {
        for (int i = 0; i < 1000 && player.state && !player.client.author(); ++i) step();
        must(player.state);
        return player;
    }

    /// Returns once it has all.
    Player& join(const ClientDef& def = {}, const std::string& identity = {},
                 const PipeEnd::Link& link = {}) {
        Player& player = let_in(connect(def, identity, link));
        hash_of(player);
        return player;
    }

    Digger& digger(const Player& player) { return *server.digger(player.pipe.id); }
    /// On the server only.
    void move(const Player& player, WorldPos feet) {
        must(digger(player).place(body_at(feet), eye_at(feet)));
    }

    Result<EditResult> await(Player& player, const Result<RequestId>& request) {
        if (!request) return request.error();
        for (int i = 0; i < 100'000 && player.state && !player.replies.contains(*request); ++i)
            step();
        return player.state ? player.replies.at(*request) : player.state.error();
    }

    std::uint64_t hash_of(Player& player) {
        must(await(player, let_in(player).client.catch_up()));
        return player.world().hash();
    }

    World world;
    PipeEnd pipe;
    Server server;
    std::list<Player> players;
    std::vector<ServerEvent> events;

private:
    void step_client(Player& player) {
        const Digger* tool = server.digger(player.pipe.id);
        if (tool != nullptr && !tool->body()) move(player, player.start);
        player.pipe.now = pipe.now;
        player.state = player.client.update(tick);
        for (const Reply& reply : player.client.replies())
            player.replies[reply.request] = reply.result;
        if (player.client.world() == nullptr) return;
        player.world().update(tick);
        std::ranges::copy(player.world().events().cues, std::back_inserter(player.cues));
    }
};

}  // namespace karst::test
