// Time, diggers, their rules, and the server's own calls. Clients act as time passes.

#include <karst/mover.hpp>

#include "simulation/operations/table.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"
#include "simulation/violation.hpp"
#include "support/standing.hpp"

namespace karst::simulation::op {
namespace {

/// The console has the tool of only one player.
void tell_use(const std::string& player, const std::string& line) {
    player == local_players[0] ? command(line) : comment(player, ": ", line);
}

void use(Game& game, const std::string& name, const ToolRequest& request) {
    Digger& digger = game.program->diggers.at(name);
    Act act{name, digger.author(), digger.def(), request, eye_of(digger)};
    tell_use(name, "use " + command_of(request) + " wait=false");
    game.did(digger.use(request), std::move(act));
}

}  // namespace

void tick(Game& game, Choices& choose) {
    Program& program = *game.program;
    const double seconds =
        game.setup.is_crowd ? 1.0 / 30 : choose.one_of(std::array{0.05, 0.25, 0.5, 1.0, 3.0});
    const bool are_workers_slow = game.setup.has_jobs && choose.one_in(4);
    command("tick ", seconds, are_workers_slow ? "  # the workers run only one job" : "");
    game.clients.act(choose, seconds, *program.server, program.pipe);
    game.tick(seconds);
    are_workers_slow ? program.jobs.run_one(choose) : program.jobs.run_all();
    game.outcome.are_jobs_done = !are_workers_slow;
}

void run_job(Game& game, Choices& choose) {
    comment("a worker runs one job");
    game.program->jobs.run_one(choose);
}

void use_tool(Game& game, Choices& choose) {
    const std::string name = choose.one_of(local_players);
    use(game, name, choose.request());
}

void enter_or_leave(Game& game, Choices& choose) {
    const std::string name = choose.one_of(local_players);
    ToolRequest request{game.program->diggers.at(name).interior() ? Tool::leave : Tool::enter};
    if (choose.one_in(3)) request.owner = choose.one_of(game.player_names());
    use(game, name, request);
}

void target(Game& game, Choices& choose) {
    const std::string name = choose.one_of(local_players);
    const ToolRequest request = choose.request();
    tell_use(name, "target " + command_of(request));
    const Result<Target> found = game.program->diggers.at(name).target(request);
    if (!game.asked(found, [](const Target& it) { return text(it.point); })) return;
    game.asked(found->outcome, [](const EditResult& it) { return text(it.dug, it.built); });
}

void throw_something(Game& game, Choices& choose) {
    const std::string name = choose.one_of(local_players);
    Digger& digger = game.program->diggers.at(name);
    const PlayerAction action{choose.one_in(2) ? Tool::build : Tool::dig,
                              Sphere{choose.near(digger.body()->to, 4), 0.8}, choose.material()};
    comment(name, " is charged for a throw that ",
            action.tool == Tool::dig ? "digs" : "adds " + action.material, " at ",
            action.place->centre);
    if (!game.asked(digger.check(action))) return;
    game.did(game.sound(digger.charge(action)),
             Act{.player = name,
                 .author = digger.author(),
                 .rules = digger.def(),
                 .request = {.tool = action.tool, .material = action.material},
                 .is_thrown = true});
}

void protect(Game& game, Choices& choose) {
    const ProtectedRegion region = choose.one_of(regions);
    if (choose.one_in(3)) {
        command("unprotect ", region.name);
        game.did(game.world().unprotect(region.name));
        return;
    }
    const Bounds box = bounds_of(region.box);
    command("protect ", region.name, ' ', box.min, ' ', box.max);
    game.did(game.sound(game.world().protect(region)));
}

void place_player(Game& game, Choices& choose) {
    const std::string name = choose.one_of(local_players);
    Digger& digger = game.program->diggers.at(name);
    if (digger.interior()) return;
    const WorldPos feet = choose.one_in(2) ? choose.feet() : choose.place() + Vec3{2, 0.5, 0};
    comment(name, " is put at ", feet);
    game.did(game.sound(digger.place(test::body_at(feet), test::eye_at(feet))));
}

void walk_player(Game& game, Choices& choose) {
    const std::string name = choose.one_of(local_players);
    Digger& digger = game.program->diggers.at(name);
    const Capsule body = *digger.body();
    const Mover start(body.from - Vec3{.y = body.radius}, {.radius = body.radius});
    const MoverInput input{choose.vector(-5, 5), choose.one_in(3)};
    const double seconds = choose.one_of(std::array{0.05, 0.25, 1.0});
    comment(name, " walks from ", start.feet(), " at ", input.velocity, " for ", seconds, " s");
    const auto walk = [&](const WorldQueries& world) -> Result<MoverState> {
        Mover mover = start;
        const Result<> stepped = mover.step(world, input, seconds);
        require(stepped || mover.state() == start.state(), "a step that fails moves nothing");
        return stepped ? Result(mover.state()) : stepped.error();
    };
    const Result<MoverState> end = game.sound(walk(game.world()));
    if (!game.asked(end, [](const MoverState& it) { return text(it.feet); })) return;
    const Result<MoverState> again = game.sound(walk(game.world().view()));
    if (!game.asked(again)) return;
    require(*again == *end, "a mover walks on a view as on its world");
    if (!end->on_ground || digger.interior()) return;
    game.did(game.sound(digger.place(test::body_at(end->feet), test::eye_at(end->feet))));
}

void equip(Game& game, Choices& choose) {
    const DiggerDef rules = choose.rules();
    Digger& digger = *choose.one_of(game.players()).second;
    command("equip", settings_of(rules), " player=", digger.author().value,
            rules.can_dig ? "  # and the game's rule guards the tower's top" : "");
    game.did(game.sound(digger.set_def(rules)));
}

void set_supply(Game& game, Choices& choose) {
    const int supply = choose.below(6);
    Digger& digger = *choose.one_of(game.players()).second;
    command("supply ", supply, " player=", digger.author().value);
    game.did(digger.set_supply(supply));
}

void rejoin(Game& game, Choices& choose) {
    const std::string name = choose.one_of(local_players);
    comment(name, " leaves and joins again");
    game.program->diggers.erase(name);
    game.add_local_player(name);
}

void retool(Game& game, Choices& choose) {
    const std::string name = choose.volume_name();
    const int form = choose.below(5);
    const ToolShape tool{.form = static_cast<ToolForm>(form), .power = 1 + choose.below(3)};
    const std::array forms{"sphere", "ellipsoid", "box", "cylinder", "capsule"};
    command("retool ", name, " shape=", forms[form], " power=", tool.power);
    game.asked(game.world().set_tool(game.id_of(name), tool));
}

void set_characters(Game& game, Choices& choose) {
    const Capsule body = test::body_at(choose.place());
    comment("the game has a character at ", body.from);
    game.asked(game.sound(game.world().set_characters({&body, 1})));
}

void kick(Game& game, Choices& choose) {
    if (game.clients.all().empty()) return;
    const PeerId peer = game.clients.any(choose).pipe->id;
    comment("the server kicks ", game.clients.name_of(peer));
    game.asked(game.program->server->kick(peer, farewell));
}

void send_messages(Game& game, Choices& choose) {
    if (game.clients.all().empty()) return;
    RemotePlayer& player = game.clients.any(choose);
    const Delivery delivery = choose.one_in(2) ? Delivery::reliable : Delivery::unreliable;
    const Bytes message = test::bytes_from("hello");
    comment("the server and ", player.name, " send each other a message");
    game.asked(game.program->server->send(player.pipe->id, message, delivery));
    game.asked(player.client.send(message, delivery));
}

}  // namespace karst::simulation::op
