// The game's data, saves, outages and restarts.

#include "simulation/operations/table.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"
#include "simulation/violation.hpp"

namespace karst::simulation::op {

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
    if (game.has_yet_to_pay()) return tick(game, choose);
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

void journal_outage(Game& game, Choices& choose) {
    Storages& storages = game.storages;
    const bool begins = !storages.is_journal_away && choose.one_in(3);
    if (begins != storages.is_journal_away)
        comment(begins ? "fault: the journal's disk is full" : "the journal works again");
    storages.is_journal_away = begins;
}

void restart(Game& game, Choices& choose) {
    if (game.has_yet_to_pay()) return tick(game, choose);
    comment("the program stops, and starts again");
    game.stop();
    game.start();
}

void crash(Game& game, Choices& /*choose*/) {
    comment("fault: the program is killed, and starts again");
    game.kill();
    game.start();
}

void restore(Game& game, Choices& choose) {
    if (game.has_yet_to_pay()) return tick(game, choose);
    comment("the program stops; karst save backup, and restore of that; it starts again");
    test::TestStorage backup;
    if (game.stop() && game.asked(game.sound(copy_save(game.storages.save, backup))))
        game.asked(game.sound(restore_save(game.storages.save, backup)));
    game.start();
}

void prune(Game& game, Choices& choose) {
    if (game.has_yet_to_pay()) return tick(game, choose);
    PruneOptions options{.keep_set_aside = choose.below(2)};
    ForeignChange change;
    if (choose.one_in(2)) {
        options.interiors_up_to = 1000;
        for (const std::string& player : game.player_names())
            change.owners.insert("mine:" + player);
    }
    comment("the program stops; karst save prune of what is set aside",
            options.interiors_up_to ? " and of the interiors" : "", "; it starts again");
    if (game.stop()) {
        if (game.asked(game.sound(prune_save(game.storages.save, options))))
            change.expected = Facts{};
        game.outcome.foreign = change;
    }
    game.start();
}

}  // namespace karst::simulation::op
