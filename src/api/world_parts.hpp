#pragma once

#include <memory>

#include <karst/world.hpp>

#include "bodies/body_sync.hpp"
#include "core/thread_pool.hpp"
#include "foliage/foliage_stream.hpp"
#include "persist/chunk_evictor.hpp"
#include "persist/volume_loader.hpp"
#include "rules/diggers.hpp"
#include "stream/streamer.hpp"
#include "volume/navigation_changes.hpp"
#include "volume/smoke_walls.hpp"

namespace karst::detail {

/// All that a World owns. Each part may refer to those before it.
struct WorldParts {
    /// There is an id for each of the layout's volumes, in ascending order.
    static Result<std::unique_ptr<WorldParts>> create(const Layout& layout,
                                                      std::span<const VolumeId> ids,
                                                      const WorldOptions& options);
    WorldParts(std::shared_ptr<const Palette> palette, const WorldOptions& options);
    ~WorldParts() { saver.close(); }

    void update(double seconds);

    /// Runs a query, and fails if the storage did, since the answer then rests on missing chunks.
    template <class Query>
    auto read(Query&& query) -> decltype(query()) {
        pager.begin_attempt();
        auto answer = query();
        if (const Result<> status = pager.status(); !status) return status.error();
        return answer;
    }

    /// Runs `change`, or fails on a client, whose world only the server changes.
    template <class Change>
    auto as_authority(Change&& change) -> decltype(change()) {
        if (is_replica) {
            return Error{
                ErrorCode::not_authority,
                "only the server changes this world; a client acts through its player's tools"};
        }
        pager.begin_attempt();
        auto outcome = change();
        if (const Result<> status = pager.status(); !outcome && !status) return status.error();
        return outcome;
    }

    std::unique_ptr<Storage> own_storage;
    /// Those that wait for storage are apart, so that a slow disk holds up no mesh.
    std::unique_ptr<ThreadPool> mesh_threads, storage_threads;
    Pager pager;
    VolumeSet volumes;
    Streamer streamer;
    FoliageStream foliage;
    EventQueue events;
    NavigationChanges reshaped;
    SmokeWalls smoke_walls;
    Clouds clouds;
    double smoke_budget;
    ChunkEvictor evictor;
    Saver saver;
    VolumeLoader loader;
    ProtectedRegions regions;
    FragmentSet fragments;
    BodySync bodies;
    Editor editor;
    Interiors interiors;
    PlayerRegistry players;
    Diggers diggers;
    bool is_replica = false;
};

Result<> check_options(const WorldOptions& options);

}  // namespace karst::detail
