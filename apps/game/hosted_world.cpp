#include "game/hosted_world.hpp"

#include <chrono>
#include <thread>

#include <fmt/format.h>

#include "game/generators.hpp"
#include "game/journals.hpp"
#include "game/mesh_ground.hpp"
#include "game/stopwatch.hpp"
#include "scene/user_text.hpp"

namespace karst::game {
namespace {

constexpr std::chrono::milliseconds between_tries{100};

/// Tries the scene with no storage, so that a wrong one leaves no new save behind.
Result<> check_scene(const HostDef& def, const SavePlace& place, WorldOptions options) {
    options.physics = nullptr;
    Layout layout = def.scene.layout;
    // A save from release 1 may keep the only ground that its sculpting fits.
    std::error_code ignored;
    if (def.save.on_layout_change == LayoutChange::refuse &&
        (place.is_database() || exists(place.file(), ignored))) {
        for (VolumeDef& volume : layout.volumes) volume.sculpting = nullptr;
    }
    Result<World> world = World::create(layout, options);
    if (!world) return world.error();
    if (const Result<Digger> digger = world->add_digger(def.scene.digger); !digger) {
        return digger.error();
    }
    return {};
}

/// A server that has crashed keeps its leases for one more lease time.
Result<World> create_once_free(const HostDef& def, const std::function<Result<World>()>& create) {
    const double patience = def.save.lease_time * 1.2 + 1;
    Stopwatch clock;
    for (double waited = 0;; waited += clock.lap()) {
        Result<World> world = create();
        const bool is_in_use = !world && world.error().code == ErrorCode::in_use;
        if (!is_in_use || waited > patience || def.gives_up()) return world;
        if (waited == 0) {
            def.log(fmt::format("{}; waiting up to {:.0f} s for its lease to expire",
                                world.error().message, patience));
        }
        std::this_thread::sleep_for(between_tries);
    }
}

std::string shard_of(const HostDef& def, const SavePlace& place) {
    const std::u8string stem = place.is_database() ? def.scene_file.stem().u8string() : u8"";
    return def.save.shard.value_or(std::string(stem.begin(), stem.end()));
}

}  // namespace

bool is_in_patch(const World& world, WorldPos point) {
    const Result<VolumeId> patch = world.patch_at(point);
    return patch && *patch;
}

HostedWorld::HostedWorld(std::unique_ptr<Storage> save, std::unique_ptr<BulletPhysics> bodies,
                         World made)
    : storage(std::move(save)), physics(std::move(bodies)), world(std::move(made)) {}

HostedWorld::HostedWorld(HostedWorld&& other) noexcept
    : storage(std::move(other.storage)),
      journal(std::move(other.journal)),
      physics(std::move(other.physics)),
      world(std::move(other.world)),
      shard(std::move(other.shard)),
      notices_(std::move(other.notices_)),
      address_(std::move(other.address_)) {
    *address_ = &world;
}

std::vector<std::string> HostedWorld::take_notices() {
    return notices_ ? notices_->take(world.events().saves) : std::vector<std::string>();
}

Result<HostedWorld> HostedWorld::on_ground(HostedWorld hosted, const Scene& scene) {
    if (!scene.ground) return hosted;
    const Result<> laid = hosted.physics->set_ground(
        *scene.ground,
        [address = hosted.address_](WorldPos point) { return is_in_patch(**address, point); });
    if (!laid) return laid.error();
    return hosted;
}

Result<HostedWorld> HostedWorld::open(const HostDef& def) {
    auto physics = std::make_unique<BulletPhysics>();
    WorldOptions options = def.options;
    options.physics = physics.get();
    options.collision = true;
    options.generators = built_in_generators();
    options.own_ground = height_of(def.scene.ground);
    options.history_steps = def.scene.history_steps;
    options.max_edit_voxels = def.scene.max_edit_voxels;
    options.chunk_budget = def.save.chunk_budget;
    if (def.save.place.empty()) {
        Result<World> world = World::create(def.scene.layout, options);
        if (!world) return world.error();
        return on_ground({nullptr, std::move(physics), *std::move(world)}, def.scene);
    }

    const Result<SavePlace> place = SavePlace::parse(def.save.place);
    if (!place) return place.error();
    options.saves = {def.save.interval, def.save.on_layout_change, shard_of(def, *place)};
    options.saves.max_interiors = def.save.max_interiors;
    if (const Result<> checked = check_scene(def, *place, options); !checked)
        return checked.error();
    const auto notices = std::make_shared<SaveNotices>(place->argument());
    const SaveFileLog notice = [notices](std::string_view line) { notices->add(line); };
    Result<std::unique_ptr<Storage>> storage = place->open(def.save.lease_time, notice);
    if (!storage) return storage.error();
    options.storage = storage->get();
    std::unique_ptr<Storage> journal;
    // Each try chooses anew, since a server that has ended meanwhile may have left its changes.
    const auto create = [&]() -> Result<World> {
        journal.reset();
        Result<Journal> opened = open_journal(*place, **storage, options.saves.shard, notice);
        if (!opened) return opened.error();
        journal = std::move(opened->storage);
        options.saves.journal = journal.get();
        options.saves.journal_name = "the journal \"" + printable_path(opened->file) + '"';
        return World::create(def.scene.layout, options);
    };
    Result<World> world = place->is_database() ? create_once_free(def, create) : create();
    if (world) {
        HostedWorld hosted(*std::move(storage), std::move(physics), *std::move(world));
        hosted.journal = std::move(journal);
        hosted.notices_ = notices;
        hosted.shard = options.saves.shard;
        return on_ground(std::move(hosted), def.scene);
    }
    Error error = place->about(world.error());
    if (error.code == ErrorCode::incompatible &&
        def.save.on_layout_change == LayoutChange::refuse) {
        error.message += "; for a changed scene, give --on-layout-change migrate or set-aside";
        if (options.saves.shard.empty())
            error.message += "; for a copy of a fleet's save, give --shard";
    }
    return error;
}

}  // namespace karst::game
