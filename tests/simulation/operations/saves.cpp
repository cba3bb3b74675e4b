// The game's data, saves, outages and restarts.

#include "simulation/operations/table.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"
#include "simulation/violation.hpp"

namespace karst::simulation::op {
namespace {

/// A game that pays from its events reads them before it saves or stops.
bool has_yet_to_pay(const Game& game) { return game.setup.pays && game.program->has_unseen_events; }

}  // namespace

void set_data(Game& game, Choices& choose) {
    const std::string key = choose.one_of(data_keys);
    std::optional<Bytes> value;
    if (choose.one_in(5)) {
        command("unset ", key);
    } else {
        const std::string number = text(choose.below(1000));
        command("set ", key, ' ', number);
        value = test::bytes_from(number);
    }
    game.did(game.sound(game.world().set_data(key, std::move(value))));
}

void get_data(Game& game, Choices& choose) {
    const std::string key = choose.one_of(data_keys);
    command("get ", key);
    game.asked(game.sound(game.world().data(key)),
               [](const std::optional<Bytes>& value) { return value ? text_in(*value) : "none"; });
}

void save(Game& game, Choices& choose) {
    if (has_yet_to_pay(game)) return tick(game, choose);
    command("save");
    game.outcome.is_saved = game.asked(game.sound(game.world().save()));
}

void save_in_background(Game& game, Choices& /*choose*/) {
    command("save wait=false");
    const Result<SaveId> begun = game.sound(game.world().save_in_background());
    if (game.asked(begun)) game.outcome.save_begun = *begun;
}

void inspect_save(Game& game, Choices& /*choose*/) {
    comment("karst save list, backup and verify");
    test::TestStorage backup;
    const Result<SaveContents> contents = game.sound(list_save(game.storages.save));
    if (!game.asked(contents) || contents->format == 0) return;
    if (!game.asked(game.sound(copy_save(game.storages.save, backup)))) return;
    for (const std::string& fault : test::must(verify_save(backup)))
        require(false, "a backup is sound", fault);
}

void outage(Game& game, Choices& choose) {
    Storages& storages = game.storages;
    const bool begins = !storages.is_save_away && choose.one_in(2);
    if (begins != storages.is_save_away)
        comment(begins ? "fault: the storage goes away" : "the storage is back");
    storages.is_save_away = begins;
}

void restart(Game& game, Choices& choose) {
    if (has_yet_to_pay(game)) return tick(game, choose);
    comment("the program stops, and starts again");
    game.restart();
}

void crash(Game& game, Choices& /*choose*/) {
    comment("fault: the program is killed, and starts again");
    game.crash();
}

}  // namespace karst::simulation::op
