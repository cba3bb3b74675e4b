#pragma once

#include <list>
#include <map>

#include <karst/client.hpp>
#include <karst/server.hpp>

#include "support/pipes.hpp"
#include "support/worlds.hpp"

namespace karst::test {

struct Player {
    PipeEnd pipe;
    Client client = must(Client::create(pipe));
    std::map<RequestId, Result<EditResult>> replies;
    Result<> state;

    World& world() { return *client.world(); }
};

/// A server whose game stands every player on the origin.
struct Match {
    explicit Match(const Layout& layout = {.volumes = {flat_ground()}})
        : world(must(World::create(layout))) {}

    void step() {
        server.update();
        for (const ServerEvent& event : server.events()) {
            events.push_back(event);
            Digger* digger = server.digger(event.peer);
            if (digger != nullptr)
                must(digger->place({{0, 0.4, 0}, {0, 1.4, 0}, 0.4}, {0, 1.6, 0}));
        }
        for (Player& player : players) {
            player.state = player.client.update();
            for (const Reply& reply : player.client.replies())
                player.replies[reply.request] = reply.result;
        }
    }

    Player& connect() {
        players.emplace_back().pipe.connect(pipe);
        return players.back();
    }

    Player& join() {
        Player& player = connect();
        for (int i = 0; i < 10 && player.client.world() == nullptr; ++i) step();
        must(player.state);
        return player;
    }

    Result<EditResult> await(Player& player, Result<RequestId> request) {
        const RequestId id = must(std::move(request));
        for (int i = 0; i < 10'000 && player.state && !player.replies.contains(id); ++i) step();
        return player.state ? player.replies.at(id) : player.state.error();
    }

    std::uint64_t hash_of(Player& player) {
        must(await(player, player.client.catch_up()));
        return player.world().hash();
    }

    World world;
    PipeEnd pipe;
    Server server = must(Server::create(world, pipe));
    std::list<Player> players;
    std::vector<ServerEvent> events;
};

}  // namespace karst::test
