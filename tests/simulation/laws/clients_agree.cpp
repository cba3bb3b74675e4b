// No client is dropped or needs a repair, and each that has caught up has the server's ground
// around its player. One of them is also checked for what it draws and answers from afar.

#include <algorithm>

#include "simulation/fork.hpp"
#include "simulation/laws/law.hpp"
#include "simulation/laws/one_truth.hpp"
#include "simulation/script.hpp"

namespace karst::simulation {
namespace {

constexpr int most_ticks_to_catch_up = 3000;

void check_connections(Game& game) {
    for (const RemotePlayer& player : game.clients.all()) {
        require(player.client.stats().repairs == 0, "no client needs a repair", player.name);
        if (player.state) continue;
        const std::string& reason = player.state.error().message;
        require(reason.ends_with(farewell), "no client is dropped", player.name + ": " + reason);
    }
}

void tick_until_all_is_answered(Game& game) {
    const auto is_answered = [](const RemotePlayer& player) {
        return !player.state || (player.client.author() && player.unanswered.empty());
    };
    for (int ticks = 0; ticks == 0 || !std::ranges::all_of(game.clients.all(), is_answered);) {
        require(++ticks <= most_ticks_to_catch_up, "every request is answered");
        game.tick(game.setup.is_crowd ? 1.0 / 30 : 0.1);
        game.program->jobs.run_all();
        check_connections(game);
    }
}

/// A hash counts a body where it began, but a client has only those that are in its range now.
void bring_back_strays(Game& game) {
    game.program->physics.is_calm = true;
    for (const Volume& volume : game.world().volumes()) {
        const VolumeDef& def = volume.def();
        if (length(volume.transform().position - def.position) > 5)
            test::must(game.world().move_volume(volume.id(), {def.position, def.rotation}));
    }
}

/// A line for each volume of which a client has less or more than the server, near or far.
std::string differences(const World& server, const World& client) {
    std::string lines;
    for (const Volume& own : server.volumes()) {
        const std::optional<Volume> copy = client.volume(own.id());
        if (copy && copy->stats().chunks == own.stats().chunks) continue;
        lines += text("\n", own.def().name, " has ", own.stats().chunks, " edited chunks, and ",
                      copy ? text(copy->stats().chunks) : "is missing", " on the client");
    }
    return lines;
}

void compare_with_server(Game& game) {
    bring_back_strays(game);
    tick_until_all_is_answered(game);
    if (game.is_breaking()) {
        require(game.finish_breaking(), "rock stops breaking when it is left alone");
        bring_back_strays(game);
    }
    // Clients have the water to the bit only once it rests.
    game.finish_flowing();
    bring_back_strays(game);
    game.clients.all().remove_if([](const RemotePlayer& player) { return !player.state; });
    for (RemotePlayer& player : game.clients.all())
        player.unanswered.insert(test::must(player.client.catch_up()));
    tick_until_all_is_answered(game);
    for (RemotePlayer& player : game.clients.all()) {
        const Sphere around{game.players().at(player.name)->body()->from, client_range};
        require(test::must(player.client.world()->hash(around)) ==
                    test::must(game.world().hash(around)),
                "a client that has caught up has the server's ground",
                player.name + differences(game.world(), *player.client.world()));
        require(player.client.world()->water().hash() == game.world().water().hash(),
                "a client that has caught up has the server's water", player.name);
        require(player.client.stats().predictions == 0, "no prediction is left over", player.name);
    }
    if (game.clients.all().empty()) return;
    RemotePlayer& first = game.clients.all().front();
    check_one_truth(game, first, [&] {
        first.unanswered.insert(test::must(first.client.catch_up()));
        tick_until_all_is_answered(game);
    });
}

/// Otherwise they could agree only because nothing happened.
void check_that_crowd_played(const ServerStats& stats) {
    require(stats.requests > 2 * stats.refusals && stats.edits_sent > 0,
            "most of a crowd's requests succeed, and are sent on",
            text(stats.requests, " requests, ", stats.refusals, " refusals, ", stats.edits_sent,
                 " edits sent"));
}

class ClientsAgree final : public Law {
public:
    void check(const Transition& step) override {
        Game& game = step.game;
        check_connections(game);
        if (game.clients.all().empty()) return;
        const bool is_due = ++steps_ % steps_between_trials == 0 && !game.setup.is_crowd;
        if (!is_due && !step.is_last) return;
        in_fork([&] {
            print_script(false);
            game.storages.heal();
            compare_with_server(game);
            if (game.setup.is_crowd) check_that_crowd_played(game.program->server->stats());
            return true;
        });
    }

private:
    int steps_ = 0;
};

}  // namespace

std::unique_ptr<Law> make_clients_agree() { return std::make_unique<ClientsAgree>(); }

}  // namespace karst::simulation
