#include "simulation/game.hpp"

#include <algorithm>
#include <limits>

#include "simulation/scene.hpp"
#include "simulation/script.hpp"
#include "simulation/violation.hpp"
#include "support/standing.hpp"

namespace karst::simulation {
namespace {

std::string words_for(const EditResult& result) {
    if (!result.changed) return "ok";
    return text("dug ", result.dug, ", built ", result.built, ", fell ", result.fell, ", carved ",
                result.carved);
}

template <class Change>
std::int64_t ore_from(const Change& change) {
    return total_voxels(change.dug) + total_voxels(change.fell) - total_voxels(change.built);
}

}  // namespace

Game::Game(const Setup& run_setup) : setup(run_setup), clients(run_setup.clients) { start(); }

VolumeId Game::id_of(const std::string& volume) {
    const std::optional<Volume> found = world().volume(volume);
    return found ? found->id() : VolumeId{1'000'000};
}

std::string Game::name_of(VolumeId volume) const {
    const auto found = program->names.find(volume);
    return found != program->names.end() ? found->second : "";
}

std::map<std::string, Digger*> Game::players() {
    std::map<std::string, Digger*> present;
    for (auto& [name, digger] : program->diggers) present[name] = &digger;
    for (const RemotePlayer& player : clients.all()) {
        if (Digger* digger = program->server->digger(player.pipe->id))
            present[player.name] = digger;
    }
    return present;
}

std::vector<std::string> Game::player_names() const {
    std::vector<std::string> names(local_players.begin(), local_players.end());
    for (int number = 0; number < setup.clients; ++number) names.push_back(client_name(number));
    return names;
}

void Game::add_local_player(const std::string& name) {
    Digger digger = test::must(world().add_digger(all_tools(), name));
    const WorldPos feet{name == local_players[0] ? 0.0 : 2.0, 1, 0};
    if (!digger.body()) test::must(digger.place(test::body_at(feet), test::eye_at(feet)));
    program->diggers.emplace(name, std::move(digger));
}

void Game::tick(double seconds) {
    program->pipe.now += seconds;
    storages.run_update([&] { program->server->update(seconds); });
    note_requests();
    update_world(seconds);
    clients.update(seconds, *program->server);
}

bool Game::is_breaking() { return world().structure().is_solving() || world().stats().sliding; }

bool Game::finish_breaking() {
    for (int i = 0; i < 1000 && is_breaking(); ++i) {
        tick(0.25);
        program->jobs.run_all();
    }
    return !is_breaking();
}

void Game::finish_flowing() {
    Water water = world().water();
    WaterDef def = water.def();
    def.springs.clear();
    test::must(water.set_def(def));
    for (int i = 0; i < 3000 && !water.totals().is_resting; ++i) {
        tick(1);
        program->jobs.run_all();
    }
    require(water.totals().is_resting, "water that has no spring comes to rest");
}

void Game::update_world(double seconds) {
    std::map<VolumeId, std::uint64_t> revisions;
    for (const Volume& volume : world().volumes()) revisions[volume.id()] = volume.stats().revision;
    storages.run_update([&] { world().update(seconds); });
    for (const Edited& edit : world().events().edited) {
        const std::optional<Volume> volume = world().volume(edit.volume);
        if (volume && revisions.contains(edit.volume) &&
            volume->stats().revision != revisions[edit.volume])
            outcome.changed_by_update.insert(volume->def().name);
    }
    program->has_unseen_events = false;
    program->unseen_ore = 0;
    outcome.events = world().events();
    outcome.seconds += seconds;
    for (const StressEvent& event : world().events().stress) {
        if (event.kind == StressEvent::Kind::broke) comment("  rock breaks at ", event.place);
    }
    for (const SaveEvent& event : world().events().saves)
        comment("  event: ", event.message.empty() ? "saved" : event.message);

    const std::int64_t before = program->ore;
    for (const Edited& edit : world().events().edited) program->ore += ore_from(edit);
    if (!setup.pays || program->ore == before) return;
    command("set ", ore_key, ' ', program->ore, "  # paid from the events");
    test::must(world().set_data(ore_key, test::bytes_from(text(program->ore))));
}

bool Game::stop() {
    const bool is_stored = asked(sound(world().save()));
    clients.disconnect();
    program.reset();
    storages.save.expire_all();
    outcome.is_saved = is_stored || (setup.has_journal && !storages.has_failed("journal"));
    return is_stored;
}

void Game::kill() {
    clients.disconnect();
    storages.is_program_dead = true;
    program.reset();
    storages.is_program_dead = false;
    storages.save.expire_all();
}

std::vector<Storage*> Game::places_to_keep() { return {&storages.journal, &storages.save}; }

World Game::open_after_crash() {
    storages.save.expire_all();
    Result<World> opened = World::create(scene(), options());
    require(bool{opened}, "the save opens", opened ? "" : opened.error().message);
    return *std::move(opened);
}

bool Game::note_call(Call call) {
    note_names();
    program->has_unseen_events = true;
    const Result<EditResult>& result = outcome.calls.emplace_back(std::move(call)).result;
    if (result) program->unseen_ore += ore_from(*result);
    return note_answer(result ? Result(words_for(*result)) : result.error());
}

bool Game::note_answer(const Result<std::string>& answer) {
    const std::string words = answer ? *answer : "error: " + answer.error().message;
    if (words != "ok") comment("  -> ", words);
    outcome.answers += words + "; ";
    outcome.has_error = outcome.has_error || !answer;
    return bool{answer};
}

void Game::note_names() {
    for (const Volume& volume : world().volumes()) program->names[volume.id()] = volume.def().name;
}

void Game::note_requests() {
    const std::span<const ServerEvent> events = program->server->events();
    for (const ServerEvent& event : events) {
        if (event.kind != ServerEvent::Kind::used) continue;
        Act act{clients.name_of(event.peer), {}, all_tools(), event.request};
        if (const Digger* digger = program->server->digger(event.peer)) {
            act.author = digger->author();
            act.rules = digger->def();
            const auto teleports = [&](const ServerEvent& it) {
                return it.peer == event.peer && it.request.tool >= Tool::enter;
            };
            if (std::ranges::none_of(events, teleports)) act.eye = eye_of(*digger);
        }
        comment("  the server runs for ", act.player, ": use ", command_of(event.request));
        did(event.outcome, std::move(act));
    }
}

WorldOptions Game::options() {
    return {.storage = &storages.save,
            .saves = {.shard = setup.is_shard ? "west" : "",
                      .journal = setup.has_journal ? &storages.journal : nullptr,
                      .max_interiors = setup.is_crowd ? SaveOptions{}.max_interiors : 2},
            .chunk_budget = setup.chunk_budget,
            .generators = generators(),
            // Each look at the simulation's clock takes as long as many slices of a solve.
            .structure_budget = std::numeric_limits<double>::infinity(),
            .water_budget = MeshBudget::unlimited};
}

Result<> Game::try_start() {
    program.reset();
    storages.save.expire_all();
    program = std::make_unique<Program>();
    WorldOptions chosen = options();
    program->jobs.is_broken = setup.are_workers_broken;
    if (setup.is_budget_broken) chosen.chunk_budget = WorldOptions{}.chunk_budget;
    if (setup.has_jobs) chosen.jobs = &program->jobs;
    if (setup.has_physics) chosen.physics = &program->physics;
    Result<World> opened = World::create(scene(), chosen);
    if (!opened) return opened.error();
    program->world = *std::move(opened);
    // A shard may replace only the values that it has read.
    for (const char* key : data_keys) {
        if (const auto value = world().data(key); !value) return value.error();
    }
    const Result<std::optional<Bytes>> ore = world().data(ore_key);
    if (!ore) return ore.error();
    program->ore = *ore ? std::stoll(text_in(**ore)) : 0;
    return {};
}

void Game::start() {
    Result<> started = try_start();
    if (!started && !storages.failures().empty()) {
        comment("  the start fails (", started.error().message, "); the storage comes back");
        storages.heal();
        started = try_start();
    }
    require(bool{started}, "the save opens", started ? "" : started.error().message);
    note_names();

    for (const char* name : local_players) add_local_player(name);
    const ServerDef def{.digger = all_tools(),
                        .volume_distance = 50,
                        .detail_distance = client_range,
                        .catch_up_budget = std::numeric_limits<double>::infinity(),
                        .kept_chunks = 200};
    program->server = test::must(Server::create(world(), program->pipe, def));
    clients.reconnect(program->pipe);
    outcome.has_restarted = true;
    ++starts;
}

}  // namespace karst::simulation
