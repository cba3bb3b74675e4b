#include "api/world_parts.hpp"

#include "core/checks.hpp"

#include <cmath>

namespace karst::detail {
namespace {

/// One each to save, to journal, to read chunks, to load volumes and to solve loads, since any may
/// hang.
constexpr int threads_for_storage = 5;

StateWriter writer_to(Saver& saver) { return std::bind_front(&Saver::set_record, &saver); }

StructureSolver::Hooks structure_hooks(WorldParts& parts) {
    const auto crack = [&parts](VolumeId volume, std::vector<Solid> solids,
                                const Cause& cause) -> Result<bool> {
        const Result<EditResult> made = parts.diggers.crack(volume, std::move(solids), cause);
        return made ? Result<bool>(made->changed) : made.error();
    };
    return {crack, [&parts](VolumeId body) { return parts.fragments.cause_of(body); },
            [&parts](AuthorId author) { return parts.diggers.has_rule(author); },
            [&parts](AuthorId author) { parts.diggers.assume_no_rule(author); },
            writer_to(parts.saver)};
}

}  // namespace

Result<std::unique_ptr<WorldParts>> WorldParts::create(const Layout& layout,
                                                       std::span<const VolumeId> ids,
                                                       const WorldOptions& options) {
    if (auto checked = check_options(options); !checked) return checked.error();
    auto palette = make_palette(layout.materials);
    if (!palette) return palette.error();
    auto parts = std::make_unique<WorldParts>(*std::move(palette), options);
    if (auto defined = parts->interiors.define(layout.interiors); !defined) return defined.error();
    if (auto defined = parts->regions.define(layout.protected_regions); !defined)
        return defined.error();
    if (auto opened = parts->loader.open(layout.volumes, ids); !opened) return opened.error();
    const SavedState& records = parts->saver.records().all();
    if (auto loaded = parts->regions.load(records); !loaded) return loaded.error();
    if (auto loaded = parts->players.load(records); !loaded) return loaded.error();
    if (auto loaded = parts->causes.load(records, parts->volumes); !loaded) return loaded.error();
    if (auto loaded = parts->structure.load(records); !loaded) return loaded.error();
    if (auto loaded = parts->late_falls.load(records); !loaded) return loaded.error();
    if (auto opened = parts->water.open(layout.water); !opened) return opened.error();
    if (auto loaded = parts->slides.load(records); !loaded) return loaded.error();
    parts->events.gathering().volumes.clear();
    parts->events.gathering().reshaped.clear();
    return parts;
}

WorldParts::WorldParts(std::shared_ptr<const Palette> palette, const WorldOptions& options)
    : own_storage(options.storage == nullptr ? std::make_unique<MemoryStorage>() : nullptr),
      mesh_threads(options.threads > 0 ? std::make_unique<ThreadPool>(options.threads) : nullptr),
      storage_threads(mesh_threads ? std::make_unique<ThreadPool>(threads_for_storage) : nullptr),
      workers(mesh_threads ? mesh_threads.get() : options.jobs),
      pager(own_storage ? *own_storage : *options.storage,
            storage_threads ? storage_threads.get() : options.jobs),
      volumes({std::move(palette), options.generators}, pager,
              std::bind_front(&WorldParts::follow, this)),
      streamer(volumes, workers, options),
      foliage(volumes, options.visuals),
      navigation(volumes,
                 [this](const Bounds& box) {
                     events.gathering().reshaped.push_back(box);
                     smoke_walls.report(box);
                 }),
      smoke_walls(volumes),
      clouds(smoke_walls),
      smoke_budget(options.smoke_budget),
      saver(volumes, options.saves, options.storage != nullptr),
      evictor(volumes, saver, options.chunk_budget, own_storage.get()),
      loader(volumes, saver, options.saves),
      water(volumes, saver, streamer.viewers(), workers, options,
            {std::bind_front(&WorldParts::follow_water, this),
             [this](const TileChanges& changes) {
                 for (const std::unique_ptr<ServerSide>& server : servers) server->follow(changes);
             }}),
      regions(writer_to(saver)),
      causes({[this](AuthorId author) { return diggers.has_rule(author); },
              [this](AuthorId author) { diggers.assume_no_rule(author); }, writer_to(saver)}),
      fragments(volumes, loader, regions, causes, options.debris && options.physics != nullptr),
      bodies(volumes, loader, streamer, options.physics, workers),
      editor(volumes, committer(), events, fragments, workers, options.max_edit_voxels,
             options.history_steps),
      interiors(volumes, loader, saver),
      players(options.remembered_players, writer_to(saver)),
      diggers(volumes, editor, events, interiors, regions, players),
      structure(volumes, pager.jobs(), options.structure_budget, structure_hooks(*this)),
      landings(volumes, bodies, structure, structure_hooks(*this)),
      late_falls(volumes, diggers, writer_to(saver)),
      resting(volumes, fragments, diggers, regions, late_falls),
      slides(volumes, diggers, regions, options.slide_budget, writer_to(saver)) {
    if (options.slide_budget <= 0) editor.turn_slides_off();
}

WorldParts::~WorldParts() {
    servers.clear();
    self.reset();
    saver.close();
}

void WorldParts::update(double seconds) {
    if (!(seconds > 0 && std::isfinite(seconds))) seconds = 0;
    const Pager::WaitScope scope(pager, false);
    const Pager::AsIsScope as_is(pager);
    const Viewers& viewers = streamer.viewers();
    const Deadline start(0);
    timings = {};
    const auto count_as = [&](double& phase) {
        const double elapsed = -start.seconds_left();
        phase += elapsed - std::exchange(timings.total, elapsed);
    };

    pager.source()->tick();
    pager.exchange();
    saver.begin_update(streamer.budget().edits);
    count_as(timings.saving);
    loader.update();
    diggers.unload_idle_interiors();
    count_as(timings.loading);
    const std::vector<StressEvent> stress = structure.update(events.now() + seconds);
    std::ranges::copy(stress, std::back_inserter(events.gathering().stress));
    for (const std::unique_ptr<ServerSide>& server : servers) server->tell(stress);
    late_falls.update();
    count_as(timings.structure);
    slides.update(seconds);
    count_as(timings.slides);
    water.update(seconds);
    count_as(timings.water);
    resting.update(bodies.impacts());
    fragments.update(seconds, !is_replica);
    bodies.prepare(seconds, !is_replica);
    count_as(timings.bodies);
    const Deadline left = streamer.update(foliage.is_behind(viewers) ? 1.0 / 3 : 0);
    events.gathering().ready = streamer.readiness().take_news(viewers);
    count_as(timings.meshing);
    foliage.update(viewers, left);
    count_as(timings.foliage);
    bodies.step(seconds);
    std::ranges::copy(bodies.impacts(), std::back_inserter(events.gathering().impacts));
    std::ranges::copy(bodies.left_world(), std::back_inserter(events.gathering().left_world));
    for (const std::unique_ptr<ServerSide>& server : servers) server->tell(bodies.impacts());
    count_as(timings.physics);
    if (!is_replica) landings.follow_impacts();
    count_as(timings.structure);
    saver.end_update(seconds, evictor.wants_save());
    count_as(timings.saving);
    evictor.prefetch(viewers);
    evictor.trim(viewers);
    count_as(timings.eviction);
    clouds.set_time(events.now() + seconds, Clouds::Clock::world);
    events.gathering().smoke = clouds.update(Deadline(smoke_budget));
    count_as(timings.smoke);
    pager.exchange();
    events.gathering().saves = pager.take_events();
    events.advance(seconds);
    count_as(timings.loading);
}

Result<> check_options(const WorldOptions& options) {
    if (auto checked = check(options.mesh_budget); !checked) return checked;
    return Checks()
        .range("threads", options.threads, 0, 256)
        .that(options.threads == 0 || options.jobs == nullptr, "give threads or jobs, not both")
        .that(options.physics == nullptr || options.collision, "physics needs collision to be on")
        .range("smoke_budget", options.smoke_budget, 0, MeshBudget::unlimited, "s")
        .range("structure_budget", options.structure_budget, 0, MeshBudget::unlimited, "s")
        .range("water_budget", options.water_budget, 0, MeshBudget::unlimited, "s")
        .range("slide_budget", options.slide_budget, 0, MeshBudget::unlimited, "s")
        .range("max_edit_voxels", static_cast<double>(options.max_edit_voxels), 1,
               VoxelEdit::max_voxels)
        .choice("the meshes' materials", options.mesh_output.materials, MeshMaterials::weights)
        .choice("the up axis", options.mesh_output.up, UpAxis::z)
        .choice("the handedness", options.mesh_output.handedness, Handedness::left)
        .choice("the winding", options.mesh_output.winding, Winding::clockwise)
        .range("units_per_metre", options.mesh_output.units_per_metre, 1e-6, 1e6)
        .range("the interval of saves", options.saves.interval, 0, SaveOptions::never, "s")
        .choice("on_layout_change", options.saves.on_layout_change, LayoutChange::migrate)
        .range("the shard's name", static_cast<double>(options.saves.shard.size()), 0, 255, "bytes")
        .that(options.saves.journal == nullptr || options.saves.journal != options.storage,
              "the journal must be another storage than the save")
        .range("max_interiors", options.saves.max_interiors, 0, INT32_MAX)
        .range("max_set_aside", options.saves.max_set_aside, 0, INT32_MAX)
        .range("chunk_budget", static_cast<double>(options.chunk_budget), 0, 0x1p63, "bytes")
        .range("history_steps", options.history_steps, 0, 10'000)
        .range("remembered_players", options.remembered_players, 0, 1'000'000)
        .result();
}

}  // namespace karst::detail
