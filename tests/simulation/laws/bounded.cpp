// Memory, files and queues stay within their stated budgets, however long the run.

#include <algorithm>

#include "simulation/fork.hpp"
#include "simulation/laws/law.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"

namespace karst::simulation {
namespace {

using test::must;

/// Of a second each: several intervals of the save, and of the search for chunks to evict.
constexpr int ticks_to_settle = 20;
/// The limits for a client in docs/limits.md. One message may begin just below the second.
constexpr std::size_t most_queued_bytes = 16 << 20;
constexpr std::size_t most_live_bytes = (128 << 10) + Transport::max_message_bytes;
/// What may be unsaved, however small the budget.
constexpr std::int64_t least_unsaved_bytes = 4 << 20;
constexpr int most_set_aside = 2;

/// The numbered groups under a prefix; see docs/save-format.md.
std::size_t groups_under(test::TestStorage& storage, const std::string& prefix) {
    std::set<std::string> groups;
    for (const auto& blob : storage.under(prefix))
        groups.insert(blob.first.substr(0, prefix.size() + sizeof(std::uint32_t)));
    return groups.size();
}

std::size_t archived_groups(Storages& storages) {
    return groups_under(storages.save, "aside/") + groups_under(storages.save, "kept/") +
           groups_under(storages.journal, "kept/");
}

/// Without those of the bodies.
std::int64_t chunk_bytes(Game& game) {
    std::int64_t bytes = 0;
    for (const Volume& volume : game.world().volumes()) {
        if (!game.program->physics.bodies.contains(volume.id()))
            bytes += volume.stats().chunk_bytes;
    }
    return bytes;
}

void check_client_queues(Game& game) {
    for (const RemotePlayer& player : game.clients.all()) {
        const auto queued = [&](Channel channel) {
            return game.program->pipe.queued_bytes(player.pipe->id, channel);
        };
        if (!player.state) continue;
        require(
            queued(Channel::live) <= most_live_bytes && queued(Channel::bulk) <= most_queued_bytes,
            "what is queued for a client stays within its limits",
            text(player.name, ": ", queued(Channel::live), " and ", queued(Channel::bulk),
                 " bytes"));
    }
}

void pass_time(Game& game, bool do_workers_run = true) {
    for (int i = 0; i < ticks_to_settle; ++i) {
        game.tick(1);
        if (do_workers_run) game.program->jobs.run_all();
    }
}

/// With sound storage and no viewer, nothing has a reason to stay in memory or in the journal.
void check_at_rest(Game& game) {
    game.clients.disconnect();
    game.program->physics.is_calm = true;
    if (game.program->viewer) must(game.world().remove_viewer(game.program->viewer));
    pass_time(game);
    require(game.finish_breaking(), "rock stops breaking when it is left alone");
    game.finish_flowing();
    // A large body is held until its ground is meshed, and the physics cannot move it then.
    game.world().finish_meshing();
    game.tick(1);
    // Each body keeps the ground around it in memory, as a viewer does, so they go far away.
    for (auto& [id, state] : game.program->physics.states) {
        state.transform.position.z += 2000;
        state.mode = BodyState::Mode::moving;
    }
    pass_time(game);
    const std::size_t keys = game.storages.save.blobs.size();
    pass_time(game);
    require(game.storages.save.blobs.size() <= keys, "a save does not grow while nothing changes");
    require(game.storages.journal.under("pending/").empty(),
            "the journal is emptied once the storage has its changes");
    const std::int64_t bytes = chunk_bytes(game);
    require(bytes <= game.setup.chunk_budget, "saved chunks that nobody needs fit the budget",
            text(bytes, " bytes, of ", game.setup.chunk_budget));
}

std::size_t bytes_in(const test::Blobs& blobs) {
    std::size_t bytes = 0;
    for (const auto& [key, value] : blobs) bytes += key.size() + value.size();
    return bytes;
}

/// The game changes one value again and again while the storage is away, and the workers then hang.
void check_outage(Game& game) {
    game.storages.is_save_away = true;
    const auto change_and_wait = [&](const char* value, bool do_workers_run) {
        must(game.world().set_data("outage", test::bytes_from(value)));
        pass_time(game, do_workers_run);
        return std::pair(bytes_in(game.storages.journal.blobs), game.program->jobs.submitted);
    };
    const std::size_t first = change_and_wait("1", true).first;
    const std::size_t second = change_and_wait("2", true).first;
    // The number of the save may have become a byte longer.
    require(second <= first + 1, "the journal grows with the changes, and not with the outage",
            text(first, " bytes, and then ", second));
    const std::int64_t jobs = change_and_wait("3", false).second;
    require(change_and_wait("4", false).second == jobs,
            "jobs do not pile up while the workers hang");
}

/// The game digs a chunk at a time while the storage is away, until far past the limit.
void check_unsaved_chunks(Game& game) {
    constexpr int side = 32;
    constexpr double chunk_metres = 8;
    World& world = game.world();
    game.storages.heal();
    const VolumeId id = must(world.add_volume({.name = "quarry",
                                               .base = Block{},
                                               .position = {0, 500, 0},
                                               .size = Vec3{side, 2, side} * chunk_metres,
                                               .fill = "dirt",
                                               .collapse = {.max_voxels = 0}}));
    game.storages.is_save_away = true;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const Vec3 chunks{column + 0.5 - side / 2.0, 0.5, row + 0.5 - side / 2.0};
            const auto dug =
                world.edit(Dig{{Sphere{WorldPos{.y = 500} + chunks * chunk_metres, 1}}});
            require(dug || dug.error().code == ErrorCode::io,
                    "an edit in an outage succeeds, or fails with io");
        }
        game.tick(0.01);
        game.program->jobs.run_all();
    }
    const std::int64_t most = std::max(game.setup.chunk_budget, least_unsaved_bytes) * 3 / 2;
    const std::int64_t bytes = world.volume(id)->stats().chunk_bytes;
    require(bytes <= most, "unsaved chunks stay within one and a half times their limit",
            text(bytes, " bytes, of ", most));
}

/// The program starts again and again with other ground.
void check_set_aside(Game& game) {
    game.kill();
    game.storages.heal();
    const std::size_t most =
        std::max<std::size_t>(most_set_aside, groups_under(game.storages.save, "aside/"));
    WorldOptions options = game.options();
    options.saves.on_layout_change = LayoutChange::set_aside;
    options.saves.max_set_aside = most_set_aside;
    Layout layout{scene().materials, {scene().volumes.front()}};
    for (int start = 0; start < most_set_aside + 2; ++start) {
        std::get<Terrain>(layout.volumes[0].base).base_level -= 1;
        Result<World> world = World::create(layout, options);
        if (world) must(world->edit(Dig{{Sphere{{0, -4, 0}, 1}}, 3}));
        require(world || world.error().code == ErrorCode::too_large,
                "a changed layout is set aside, or refused at the limit",
                world ? "" : world.error().message);
    }
    require(groups_under(game.storages.save, "aside/") <= most,
            "no more is set aside than max_set_aside allows");
}

class Bounded final : public Law {
public:
    void check(const Transition& step) override {
        Game& game = step.game;
        check_client_queues(game);
        check_archives(step);
        if (++steps_ % steps_between_trials != 0 && !step.is_last) return;
        in_fork([&] {
            print_script(false);
            game.storages.heal();
            check_at_rest(game);
            check_outage(game);
            if (step.is_last) check_unsaved_chunks(game);
            if (step.is_last) check_set_aside(game);
            return true;
        });
    }

private:
    void check_archives(const Transition& step) {
        const Outcome& outcome = step.outcome;
        const std::size_t before = std::exchange(archived_, archived_groups(step.game.storages));
        require(archived_ <= before || outcome.foreign || outcome.has_restarted,
                "only a start or another shard makes the game keep changes or set them aside");
        const std::size_t interiors = step.game.storages.save.under("standing/mine:").size();
        require(std::cmp_less_equal(interiors, step.game.options().saves.max_interiors),
                "no more interiors are saved than max_interiors allows", text(interiors));
    }

    int steps_ = 0;
    std::size_t archived_ = 0;
};

}  // namespace

std::unique_ptr<Law> make_bounded() { return std::make_unique<Bounded>(); }

}  // namespace karst::simulation
