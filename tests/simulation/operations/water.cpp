// What pours water, defines it and asks about it.

#include "simulation/operations/table.hpp"
#include "simulation/script.hpp"

namespace karst::simulation::op {

void pour(Game& game, Choices& choose) {
    const WorldPos at = choose.place() + Vec3{.y = choose.number(0, 2)};
    const double amount = choose.number(-3, 12);
    command("pour ", at, ' ', amount);
    const Result<double> poured = game.world().water().pour(at, amount);
    if (game.did(poured)) game.outcome.poured = *poured;
}

void define_water(Game& game, Choices& choose) {
    Water water = game.world().water();
    WaterDef def = water.def();
    const WorldPos at = choose.place();
    const auto toggle = [&](const char* name, std::vector<WaterSource>& sources) {
        const WaterSource source = sources.empty() ? WaterSource{at, choose.number(0.1, 1)}
                                                   : WaterSource{sources[0].position, 0};
        command(name, ' ', source.position, ' ', source.rate);
        sources.assign(source.rate > 0 ? 1 : 0, source);
    };
    game.outcome.poured.reset();
    switch (choose.below(5)) {
        case 0: toggle("spring", def.springs); break;
        case 1: toggle("drain", def.drains); break;
        case 2:
            def.lakes.push_back({at, choose.number(2, 5)});
            command("lake ", at, ' ', def.lakes.back().radius);
            break;
        case 3:
            def.sea_level = def.sea_level ? std::nullopt : std::optional(choose.number(-6, -1));
            command("sea", def.sea_level ? text(' ', *def.sea_level) : "");
            break;
        default:
            command("reset-water");
            game.did(water.reset());
            return;
    }
    game.did(water.set_def(def));
}

void query_water(Game& game, Choices& choose) {
    const WorldPos at = choose.place();
    command("water ", at);
    game.asked(game.sound(game.world().water_at(at)),
               [](const std::optional<WaterSample>& it) { return it ? text(it->surface) : "dry"; });
    command("height ", at.x, ' ', at.z, " water=true");
    game.asked(game.sound(game.world().ground_height(at.x, at.z, {.water = true})),
               [](std::optional<double> height) { return height ? text(*height) : "no hit"; });
}

}  // namespace karst::simulation::op
