// With workers, no update calls the storage, and a player whose request waits holds up no other.

#include "simulation/fork.hpp"
#include "simulation/laws/law.hpp"
#include "simulation/script.hpp"

namespace karst::simulation {
namespace {

using test::must;

constexpr int most_ticks_to_join = 20;
/// On a perfect link: one for the server to answer, and one for the client to hear of it.
constexpr int ticks_to_reply = 2;
constexpr double tick = 0.05;

void require_no_calls(const Game& game) {
    for (const std::string& call : game.storages.calls_in_updates())
        require(false, "with workers, an update calls no storage", call);
}

/// A block far from all else. Says where its top is.
WorldPos add_block(World& world, const std::string& name, double x) {
    must(world.add_volume({.name = name,
                           .base = Block{},
                           .position = {x, 500, 0},
                           .size = {8, 8, 8},
                           .fill = "dirt"}));
    return {x, 504, 0};
}

/// Leaves it with a hole that only the storage has.
void dig_and_reload(Game& game, const std::string& name, WorldPos top) {
    World& world = game.world();
    must(world.edit(Dig{{Sphere{top, 1}}}));
    must(world.unload_volume(game.id_of(name)));
    // The first may own up to what another shard has overtaken.
    if (!world.save()) must(world.save());
    must(world.load_volume(name));
}

/// No worker runs from the time that the players join.
void try_two_players(Game& game) {
    game.clients.disconnect();
    const WorldPos stored = add_block(game.world(), "stored", -200);
    const WorldPos fresh = add_block(game.world(), "fresh", 200);
    dig_and_reload(game, "stored", stored);

    RemotePlayer& waiting = game.clients.add("waiting", {}, stored, game.program->pipe);
    RemotePlayer& other = game.clients.add("other", {}, fresh, game.program->pipe);
    for (int i = 0; i < most_ticks_to_join; ++i) game.tick(tick);
    require(waiting.client.author() && other.client.author(),
            "players join while the workers hang");

    game.outcome = {};
    for (RemotePlayer* player : {&waiting, &other})
        player->unanswered.insert(must(player->client.use({.aim = {0, -1, 0}})));
    for (int i = 0; i < ticks_to_reply; ++i) game.tick(tick);
    require_no_calls(game);
    require(!waiting.unanswered.empty(), "a request for stored ground waits for a worker");
    const std::vector<Call>& calls = game.outcome.calls;
    const auto is_dug = [](const Call& call) {
        return call.act->player == "other" && call.result && call.result->changed;
    };
    require(other.unanswered.empty() && std::ranges::any_of(calls, is_dug),
            "a player whose request waits holds up no other", game.outcome.answers);
}

class NoStall final : public Law {
public:
    void check(const Transition& step) override {
        Game& game = step.game;
        if (!game.setup.has_jobs) return;
        require_no_calls(game);
        if (++steps_ % steps_between_trials != 0 && !step.is_last) return;
        in_fork([&] {
            print_script(false);
            game.storages.heal();
            try_two_players(game);
            return true;
        });
    }

private:
    int steps_ = 0;
};

}  // namespace

std::unique_ptr<Law> make_no_stall() { return std::make_unique<NoStall>(); }

}  // namespace karst::simulation
