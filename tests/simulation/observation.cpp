#include "simulation/observation.hpp"

#include <algorithm>
#include <cmath>

#include "simulation/fork.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"
#include "simulation/violation.hpp"

namespace karst::simulation {
namespace {

using test::must;

/// To a tenth of a millimetre, since a centre of mass is summed afresh in each run.
Vec3 coarse(Vec3 v) {
    const auto round = [](double value) { return std::round(value * 1e4 + 0.123) / 1e4 + 0.0; };
    return {round(v.x), round(v.y), round(v.z)};
}

std::string words_for(const Transform& place) {
    return text("at ", coarse(place.position - WorldPos{}), " facing ",
                coarse(place.rotation * Vec3{1, 2, 3}));
}

std::string place_of(const Volume& volume) {
    const VolumeDef& def = volume.def();
    if (std::holds_alternative<Interior>(def.base)) return {};  // It goes wherever there is room.
    std::string place = " " + words_for({def.position, def.rotation});
    for (const Tile& tile : volume.tiles())
        place += text(", tile ", tile.id.value, " at ", tile.x, ' ', tile.z);
    return place;
}

/// `before_ground` is called while the world has no ground that it did not have before.
void load_all(
    World& world, const std::vector<std::string>& players, Observation& seen,
    const std::function<void()>& before_ground = [] {}) {
    for (const Volume& volume : world.volumes()) {
        seen.revisions[volume.def().name] =
            text(volume.id().value, ' ', volume.stats().revision, place_of(volume),
                 volume.is_body() ? " as a body" : "", volume.is_held() ? ", held" : "");
    }
    const auto load = [&](const std::string& name) {
        if (world.volume(name)) return false;
        Result<VolumeId> loaded = world.load_volume(name);
        if (!loaded && loaded.error().code == ErrorCode::not_found) return false;
        require(bool{loaded}, "each volume that is saved can be loaded",
                loaded ? "" : loaded.error().message);
        seen.revisions[name] = "unloaded";
        return true;
    };
    for (const std::string& player : players) load("mine:" + player);
    before_ground();
    for (const VolumeDef& def : all_volumes()) {
        // A start brings back the volumes of the scene.
        const bool is_of_scene =
            std::ranges::count(scene().volumes, def.name, &VolumeDef::name) > 0;
        Facts& facts = is_of_scene ? seen.unsaved : seen.ground;
        if (load(def.name)) facts[def.name + ": state"] = "unloaded";
    }
}

void see_volume(const World& world, const Volume& volume, const Observation& last,
                Observation& seen) {
    const VolumeDef& def = volume.def();
    const VolumeStats stats = volume.stats();
    const std::string subject = def.name + ": ground";
    if (def.object) {
        seen.motion[def.name + ": motion"] =
            text(words_for(volume.transform()), volume.is_body() ? " as a body" : "",
                 volume.is_held() ? ", held" : "");
        seen.targets.push_back(volume.transform().position);
    }
    // An interior that is untouched need not exist.
    if (std::holds_alternative<Interior>(def.base) && stats.chunks == 0) return;
    if (last.ground.contains(subject) && last.revisions.at(def.name) == seen.revisions[def.name]) {
        seen.ground[subject] = last.ground.at(subject);
        return;
    }
    const std::string edits = text_in(must(world.export_edits(volume.id())));
    seen.ground[subject] = text(stats.chunks, " chunks and ", stats.plants, " plants with hash ",
                                std::hash<std::string>{}(edits) % 1'000'000'000, place_of(volume));
}

void count_box(const World& world, const ProtectedRegion& region, Observation& seen) {
    Count& count = seen.boxes[region.name];
    for (const Amount& amount : must(world.count(bounds_of(region.box)))) {
        // The count has a body where it began, and not where it is.
        const Volume volume = *world.volume(amount.volume);
        const VolumeDef& def = volume.def();
        if (!def.collapse.faces.empty() && !volume.is_body())
            count[amount.name + " in " + def.name] = amount.voxels;
    }
}

void see_counts(const World& world, const Observation& last, Observation& seen) {
    for (const Volume& volume : ground_of(world))
        seen.places[volume.def().name] = text(volume.id().value, words_for(volume.transform()));
    const auto is_known = [&](const auto& it) {
        return last.revisions.contains(it.first) && last.revisions.at(it.first) == it.second;
    };
    if (seen.places == last.places && seen.revisions.size() == last.counts.size() &&
        std::ranges::all_of(seen.revisions, is_known)) {
        seen.counts = last.counts;
        return;
    }
    for (const Volume& volume : world.volumes()) seen.counts[volume.def().name];
    for (const Amount& amount : must(world.count()))
        seen.counts[world.volume(amount.volume)->def().name][amount.name] = amount.voxels;
}

void see_boxes(const World& world, const Observation& last, Observation& seen) {
    if (seen.revisions == last.revisions) {
        seen.boxes = last.boxes;
        return;
    }
    count_box(world, guarded_box, seen);
    for (const ProtectedRegion& region : regions) count_box(world, region, seen);
}

void see_fragments(const World& world, Observation& seen) {
    for (const Fragment& fragment : world.fragments()) {
        const Volume volume = *world.volume(fragment.id);
        const std::string name =
            text(std::get<Remnant>(volume.def().base).origin, ": ", volume.def().name);
        const std::int64_t voxels = total_voxels(fragment.amounts);
        // No other fragment of the scene is passable.
        if (volume.def().collapse.fragments.is_passable) {
            for (const Amount& amount : fragment.amounts)
                seen.rubble[fragment.id.value] += amount.cubic_metres;
        } else if (!fragment.is_cosmetic) {
            seen.loose_voxels += voxels;
        }
        // One that has been carved down to too little vanishes at the next update.
        if (fragment.is_cosmetic || voxels < volume.def().collapse.fragments.min_voxels) {
            seen.unsaved[name] = text(fragment.amounts);
            continue;
        }
        seen.fragments[name] = text(fragment.amounts);
        seen.motion[name] =
            text(words_for(volume.transform()), " moving ", coarse(fragment.velocity));
        seen.targets.push_back(fragment.centre);
    }
}

/// What was poured changes only by a call. The rest moves as time passes.
void see_water(const World& world, Observation& seen) {
    seen.water = world.water().totals();
    const WaterDef def = world.water().def();
    seen.ground["water: poured"] =
        text(seen.water.poured, " units, with ", def.lakes.size(), " lakes, ", def.springs.size(),
             " springs, ", def.drains.size(), " drains and ", def.sea_level ? "a sea" : "no sea");
    require(seen.water.amount == seen.water.poured + seen.water.from_springs + seen.water.from_sea -
                                     seen.water.drained - seen.water.fell_out,
            "all water that came and has not left is there");
}

void see_data(const World& world, const std::string& key, Observation& seen) {
    if (const std::optional<Bytes> value = must(world.data(key)))
        seen.ground[key + ": data"] = text_in(*value);
}

void see_loaded(const World& world, const Observation& last, Observation& seen) {
    for (const Volume& volume : world.volumes()) see_volume(world, volume, last, seen);
    see_fragments(world, seen);
    for (const char* key : data_keys) see_data(world, key, seen);
    for (const ProtectedRegion& region : must(world.protected_regions()))
        seen.ground[region.name + " region: box"] = text(region.box.centre);
}

/// `live` is their digger, if they are in the world.
void see_saved_player(World& world, const std::string& name, const Digger* live,
                      Observation& seen) {
    const Digger returning = must(world.add_digger(all_tools(), name));
    const Digger& digger = live != nullptr ? *live : returning;
    if (!digger.body()) return;
    const Digger& outside = digger.interior() ? returning : digger;
    seen.motion[name + ": place"] = text(outside.body()->from);
    seen.authors[name + ": author"] = text(digger.author().value);
    if (const std::string rules = settings_of(digger.def()); rules != settings_of(all_tools()))
        seen.rights[name + ": rights"] = text("a supply of ", digger.supply(), " and", rules);
}

void see_players(Game& game, Observation& seen) {
    QueryFilter still;
    for (const Volume& volume : game.world().volumes()) {
        if (!volume.def().object) still.volumes.push_back(volume.id());
    }
    for (const auto& [name, digger] : game.players()) {
        const Capsule body = digger->body().value_or(Capsule{});
        const std::optional<Overlap> overlap = must(game.world().overlap(body, still));
        seen.players[name] = {digger->supply(), overlap ? overlap->depth : 0, body.from};
        if (name == local_players[0] || digger->interior()) seen.targets.push_back(body.from);
    }
    const std::map<std::string, Digger*> present = game.players();
    for (const std::string& name : game.player_names())
        see_saved_player(game.world(), name, present.contains(name) ? present.at(name) : nullptr,
                         seen);
}

/// Rock may fall in the update that brings the events. The ground that was seen still has it.
void pay_for_calls(Game& game) {
    const std::int64_t ore = game.program->ore + game.program->unseen_ore;
    game.outcome.changed_by_update.clear();
    game.update_world(0);
    if (!game.outcome.changed_by_update.empty() && game.program->ore != ore)
        must(game.world().set_data(ore_key, test::bytes_from(text(ore))));
}

std::string words_for_step(const Result<EditResult>& step) {
    return step ? text(step->dug, step->built, step->fell) : step.error().message;
}

}  // namespace

Observation observe(Game& game, const Observation& last) {
    const Observation nothing;
    const Observation& known = game.outcome.has_restarted || game.outcome.foreign ? nothing : last;
    return in_fork([&] {
        print_script(false);
        game.storages.heal();
        World& world = game.world();
        Observation seen;
        see_water(world, seen);
        load_all(world, game.player_names(), seen, [&] { see_counts(world, known, seen); });
        see_loaded(world, known, seen);
        see_boxes(world, known, seen);
        see_players(game, seen);
        seen.unsaved["clouds"] = text(world.smoke().clouds().size());
        if (game.has_yet_to_pay()) pay_for_calls(game);
        see_data(world, ore_key, seen);
        seen.unsaved["the next undo"] = words_for_step(world.undo());
        return seen;
    });
}

Observation observe_after_crash(Game& game) {
    return in_fork([&] {
        print_script(false);
        game.storages.heal();
        // It is never closed, since that would only spend time on a save.
        static World world = game.open_after_crash();
        Observation seen;
        see_water(world, seen);
        load_all(world, game.player_names(), seen);
        see_loaded(world, {}, seen);
        for (const std::string& name : game.player_names())
            see_saved_player(world, name, nullptr, seen);
        see_data(world, ore_key, seen);
        return seen;
    });
}

Observation observe_other(const World& world) {
    Observation seen;
    see_loaded(world, {}, seen);
    return seen;
}

std::vector<Volume> ground_of(const World& world) {
    std::vector<Volume> ground;
    for (const Volume& volume : world.volumes()) {
        const VolumeDef& def = volume.def();
        const bool can_fall = def.object && def.collapse.faces.empty();
        if (!can_fall && !volume.is_body() && !std::holds_alternative<Interior>(def.base))
            ground.push_back(volume);
    }
    return ground;
}

std::string owner_of(const std::string& subject) { return subject.substr(0, subject.find(": ")); }

Facts facts_about(const Observation& seen, const std::set<std::string>& owners) {
    Facts facts = seen.ground;
    facts.insert(seen.fragments.begin(), seen.fragments.end());
    std::erase_if(facts, [&](const auto& fact) {
        return !owners.contains(owner_of(fact.first)) || fact.first.ends_with(": state");
    });
    return facts;
}

std::string differences(const Facts& expected, const Facts& found) {
    Facts subjects = expected;
    subjects.insert(found.begin(), found.end());
    std::string lines;
    for (const auto& [subject, fact] : subjects) {
        const auto in = [&name = subject](const Facts& facts) {
            return facts.contains(name) ? facts.at(name) : "none";
        };
        if (in(expected) != in(found))
            lines += text(subject, ": expected ", in(expected), "; found ", in(found), '\n');
    }
    return lines;
}

}  // namespace karst::simulation
