// A second shard, east, that shares the storage with the game's.

#include <algorithm>

#include "simulation/observation.hpp"
#include "simulation/operations/table.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"

namespace karst::simulation::op {
namespace {

using test::must;

World open_east(Game& game) {
    return must(World::create({.materials = scene().materials},
                              {.storage = &game.storages.save, .saves = {.shard = "east"}}));
}

/// The game is cut off while east acts, and then either goes on or has died meanwhile.
class Overtaking {
public:
    Overtaking(Game& game, Choices& choose, const std::string& owner)
        : game_(game), has_died_(choose.one_in(2)), change_{{owner}} {
        promised_ = facts_in(has_died_ ? observe_after_crash(game) : observe(game, {}));
    }

    /// Before east changes anything.
    void note_found(const World& east) {
        change_.must_be_kept = facts_in(observe_other(east)) != promised_;
    }
    void note_left(const World& east) { change_.expected = facts_in(observe_other(east)); }

    void let_game_find_out() {
        if (has_died_) {
            comment("fault: the program is killed, and starts again");
            game_.kill();
            game_.start();
        } else {
            // The first owns up to what was overtaken.
            command("save");
            game_.asked(game_.world().save());
            command("save");
            game_.outcome.is_saved = game_.asked(game_.sound(game_.world().save()));
        }
        game_.outcome.foreign = change_;
    }

private:
    Facts facts_in(const Observation& seen) const { return facts_about(seen, change_.owners); }

    Game& game_;
    bool has_died_;
    ForeignChange change_;
    Facts promised_;
};

/// The faults of these steps are east's acts, so the storage works.
bool can_share(Game& game) {
    if (!game.setup.is_shard || game.has_yet_to_pay()) return false;
    if (game.storages.is_save_away || game.storages.is_journal_away) comment("the storage is back");
    game.storages.heal();
    return true;
}

bool is_saved_as_loaded(Game& game, const std::string& name) {
    return std::ranges::any_of(must(list_save(game.storages.save)).volumes, [&](const auto& it) {
        return it.name == name && it.state == SavedVolume::State::loaded;
    });
}

}  // namespace

void take_over(Game& game, Choices& choose) {
    if (!can_share(game)) return tick(game, choose);
    const std::string name = choose.one_in(3) ? "land" : choose.volume_name();
    if (!game.world().volume(name) || !is_saved_as_loaded(game, name)) return;
    Overtaking overtaking(game, choose, name);
    comment("fault: the lease on ", name, " expires, and shard east loads and unloads it");
    game.storages.save.expire(name);
    {
        World east = open_east(game);
        const VolumeId volume = must(east.load_volume(name));
        overtaking.note_found(east);
        const WorldPos middle = name == "land" ? WorldPos{} : east.volume(volume)->def().position;
        const Dig dig{{Sphere{choose.near(middle, 2), 1.5}}, 3};
        comment("  east: ", command_of(dig));
        must(east.edit(dig));
        overtaking.note_left(east);
        must(east.unload_volume(volume));
        must(east.save());
    }
    overtaking.let_game_find_out();
    game.outcome.replaced.insert(name);
    game.unloaded.insert(name);
}

void write_same_key(Game& game, Choices& choose) {
    if (!can_share(game)) return tick(game, choose);
    const std::string key = choose.one_of(data_keys);
    Overtaking overtaking(game, choose, key);
    const std::string value = text("east", choose.below(1000));
    comment("fault: shard east sets ", key, " to ", value, ", and saves");
    {
        World east = open_east(game);
        overtaking.note_found(east);
        must(east.set_data(key, test::bytes_from(value)));
        overtaking.note_left(east);
        must(east.save());
    }
    overtaking.let_game_find_out();
    command("get ", key);
    game.asked(game.sound(game.world().data(key)));
}

void import_kept(Game& game, Choices& choose) {
    if (!game.setup.is_shard || game.has_yet_to_pay()) return tick(game, choose);
    Storage& place = *game.places_to_keep()[game.setup.has_journal ? 0 : 1];
    const Result<std::vector<KeptChanges>> all = game.sound(list_kept(place));
    if (!game.asked(all) || all->empty()) return;
    const KeptChanges kept = choose.one_of(*all);
    comment("the program stops; karst save import of kept changes ", kept.number,
            "; it starts again");
    if (game.stop()) {
        game.asked(karst::import_kept(game.storages.save, place, kept.number, generators()));
        ForeignChange& change = game.outcome.foreign.emplace();
        change.owners.insert(kept.volumes.begin(), kept.volumes.end());
        change.owners.insert(kept.data_keys.begin(), kept.data_keys.end());
    }
    game.start();
}

}  // namespace karst::simulation::op
