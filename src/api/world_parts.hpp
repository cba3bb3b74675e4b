#pragma once

#include <memory>

#include <karst/world.hpp>

#include "core/thread_pool.hpp"
#include "foliage/foliage_stream.hpp"
#include "rules/diggers.hpp"
#include "stream/streamer.hpp"
#include "volume/saver.hpp"

namespace karst::detail {

/// All that a World owns. Each part may refer to those before it.
struct WorldParts {
    WorldParts(std::unique_ptr<VolumeSet> volume_set, const WorldOptions& options);

    /// Runs `change`, or fails on a client, whose world only the server changes.
    template <class Change>
    auto as_authority(Change&& change) -> decltype(change()) {
        if (!is_replica) return change();
        return Error{
            ErrorCode::not_authority,
            "only the server changes this world; a client acts through its player's tools"};
    }

    std::unique_ptr<VolumeSet> volumes;
    std::unique_ptr<ThreadPool> threads;
    Streamer streamer;
    FoliageStream foliage;
    Journal journal;
    Editor editor;
    Diggers diggers;
    std::unique_ptr<Saver> saver;
    bool is_replica = false;
};

Result<> check_options(const WorldOptions& options);

}  // namespace karst::detail
