#pragma once

#include <memory>

#include <karst/world.hpp>

#include "bodies/body_sync.hpp"
#include "core/thread_pool.hpp"
#include "foliage/foliage_stream.hpp"
#include "net/server_side.hpp"
#include "persist/chunk_evictor.hpp"
#include "persist/volume_loader.hpp"
#include "rules/diggers.hpp"
#include "rules/resting_objects.hpp"
#include "slides/slides.hpp"
#include "stream/streamer.hpp"
#include "structure/landings.hpp"
#include "volume/navigation_changes.hpp"
#include "volume/smoke_walls.hpp"
#include "water/water_system.hpp"

namespace karst::detail {

/// All that a World owns. Each part may refer to those before it.
struct WorldParts {
    /// There is an id for each of the layout's volumes, in ascending order.
    static Result<std::unique_ptr<WorldParts>> create(const Layout& layout,
                                                      std::span<const VolumeId> ids,
                                                      const WorldOptions& options);
    WorldParts(std::shared_ptr<const Palette> palette, const WorldOptions& options);
    WorldParts(const WorldParts&) = delete;
    WorldParts& operator=(const WorldParts&) = delete;
    ~WorldParts();

    void update(double seconds);

    // Every change goes through one of these, which are in world_commit.cpp.
    Result<> commit(Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);
    /// Water has risen or sunk there.
    void follow_water(const Bounds& box);
    Committer committer() { return std::bind_front(&WorldParts::commit, this); }

    class CallScope {
    public:
        explicit CallScope(WorldParts& parts) : parts_(parts), wait_(parts.pager, true) {
            ++parts.open_calls;
        }
        CallScope(const CallScope&) = delete;
        CallScope& operator=(const CallScope&) = delete;
        ~CallScope() {
            if (--parts_.open_calls == 0) parts_.saver.end_call();
        }

    private:
        WorldParts& parts_;
        Pager::WaitScope wait_;
    };

    /// Runs a call of the game's. That may wait for the storage, also from a callback in an update.
    template <class Call>
    auto read(Call&& call) -> decltype(call()) {
        const CallScope scope(*this);
        return call();
    }

    /// Runs `change`, or fails on a client, whose world only the server changes.
    template <class Change>
    auto as_authority(Change&& change) -> decltype(change()) {
        if (is_replica) {
            return Error{
                ErrorCode::not_authority,
                "only the server changes this world; a client acts through its player's tools"};
        }
        return read(change);
    }

    /// For handles, which may outlive it. It owns nothing.
    std::shared_ptr<WorldParts> self{this, [](WorldParts* /*parts*/) {}};
    std::unique_ptr<MemoryStorage> own_storage;
    /// Those that wait for storage are apart, so that a slow disk holds up no mesh.
    std::unique_ptr<ThreadPool> mesh_threads, storage_threads;
    JobSystem* workers;  ///< For all but storage.
    Pager pager;
    VolumeSet volumes;
    Streamer streamer;
    FoliageStream foliage;
    EventQueue events;
    NavigationChanges navigation;
    SmokeWalls smoke_walls;
    Clouds clouds;
    double smoke_budget;
    Saver saver;
    ChunkEvictor evictor;
    VolumeLoader loader;
    WaterSystem water;
    ProtectedRegions regions;
    BodyCauses causes;
    FragmentSet fragments;
    BodySync bodies;
    Editor editor;
    Interiors interiors;
    PlayerRegistry players;
    Diggers diggers;
    StructureSolver structure;
    Landings landings;
    LateFalls late_falls;
    RestingObjects resting;
    Slides slides;
    std::vector<std::unique_ptr<ServerSide>> servers;
    UpdateTimings timings;
    int open_calls = 0;  ///< More than one within a callback.
    bool is_replica = false;
};

/// What a handle gives for a call that `use` makes with its world: an error or a default, if that
/// has gone.
template <class Use>
auto with_world(const std::weak_ptr<WorldParts>& link, Use&& use) {
    using Answer = decltype(use(std::declval<WorldParts&>()));
    if (const std::shared_ptr<WorldParts> world = link.lock())
        return world->read([&] { return use(*world); });
    if constexpr (requires { std::declval<Answer>().error(); }) {
        return Answer(Error{ErrorCode::not_found, "its world has gone"});
    } else {
        return Answer();
    }
}

/// Its failure comes when it is run.
template <class T>
Task<T> as_task(Result<Task<T>> task) {
    if (task) return *std::move(task);
    return [error = task.error()] { return error; };
}

/// As `with_world`, for a change, which only the authority may make.
template <class Use>
auto with_authority(const std::weak_ptr<WorldParts>& link, Use&& use) {
    return with_world(
        link, [&](WorldParts& world) { return world.as_authority([&] { return use(world); }); });
}

Result<> check_options(const WorldOptions& options);

}  // namespace karst::detail
