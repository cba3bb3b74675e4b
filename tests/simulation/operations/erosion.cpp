// Erosion of whole terrains. Other steps come between its start and its end.

#include <cmath>

#include "simulation/operations/table.hpp"
#include "simulation/script.hpp"
#include "simulation/violation.hpp"

namespace karst::simulation::op {
namespace {

void finish_erosion(Game& game) {
    const auto [erosion, player] = *std::exchange(game.program->erosion, {});
    const std::map<std::string, Digger*> players = game.players();
    if (!player.empty() && !players.contains(player)) return command("erosion cancel");
    command("erosion finish");
    if (player.empty()) {
        game.did(game.world().finish_erosion(erosion));
        return;
    }
    const Digger& digger = *players.at(player);
    game.did(game.world().finish_erosion(erosion, digger.author()),
             Act{player, digger.author(), digger.def(), {Tool::sculpt}});
}

void cancel_erosion(Game& game) {
    const Erosion erosion = std::exchange(game.program->erosion, {})->first;
    command("erosion cancel");
    static_cast<void>(erosion.step());
    erosion.cancel();
    require(!game.did(game.world().finish_erosion(erosion)), "a cancelled erosion is not made");
}

}  // namespace

void erode(Game& game, Choices& choose) {
    if (game.program->erosion)
        return choose.one_in(4) ? cancel_erosion(game) : finish_erosion(game);
    const std::string volume = choose.one_in(2) ? "land" : choose.volume_name();
    ErosionOptions options{.depth = choose.number(0.5, 2), .spacing = choose.number(2, 8)};
    std::string words = text("erode ", volume);
    if (volume == "land" || choose.one_in(2)) {
        const WorldPos place = choose.place();
        const double x = std::round(place.x);
        const double z = std::round(place.z);
        options.region = Bounds{{x - 9, 0, z - 9}, {x + 9, 0, z + 9}};
        words += text(' ', x - 9, ' ', z - 9, ' ', x + 9, ' ', z + 9);
    }
    words += text(" depth=", options.depth, " spacing=", options.spacing);
    if (!choose.one_in(3)) options.angle = 10 + choose.below(40);
    if (options.angle) words += text(" angle=", *options.angle);
    if (choose.one_in(3)) options.material = choose.material();
    if (!options.material.empty()) words += " material=" + options.material;
    std::string player;
    if (choose.one_in(3)) {
        const auto [name, digger] = choose.one_of(game.players());
        player = name;
        words += text(" player=", digger->author().value);
    }
    command(words, " wait=false");
    const Result<Erosion> erosion = game.world().begin_erosion(game.id_of(volume), options);
    if (!game.asked(erosion)) return;
    game.program->erosion.emplace(*erosion, player);
    if (!choose.one_in(3)) finish_erosion(game);
}

}  // namespace karst::simulation::op
