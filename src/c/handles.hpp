#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <karst/server.hpp>

#include "c/calls.hpp"

// A handle shares in what it uses, so that handles may be destroyed in any order.

namespace karst::c_api {

/// What a host has brought, and the options that point to it.
struct Hosted {
    std::shared_ptr<Storage> storage, journal;
    std::shared_ptr<JobSystem> jobs;
    std::shared_ptr<Physics> physics;
    WorldOptions options;
};

}  // namespace karst::c_api

// NOLINTBEGIN(readability-identifier-naming)
struct karst_view {
    karst::WorldView own;
    karst::World* live = nullptr;  ///< If set, it answers in place of `own`.
};

struct karst_world {
    karst::c_api::Hosted hosted;
    std::optional<karst::World> own;
    karst_view view;  ///< Of that world, or of a client's.
};

struct karst_digger {
    mutable std::optional<karst::Digger> own;
    // Of a server's player.
    std::weak_ptr<karst::Server> server;
    karst::PeerId peer;
    karst::AuthorId author;
};

struct karst_model {
    std::shared_ptr<const karst::TriangleMesh> mesh;
    std::shared_ptr<const karst::Skin> skin;
};

struct karst_region_copy {
    karst::RegionCopy own;
};

struct karst_layout {
    karst::Pack pack;
};

struct karst_database {
    std::shared_ptr<karst::Storage> storage;
};

struct karst_physics_engine {
    std::shared_ptr<karst::Physics> physics;
};

struct karst_transport {
    std::shared_ptr<karst::Transport> transport;
};

struct karst_background_task {
    std::function<void()> run;
};
// NOLINTEND(readability-identifier-naming)

namespace karst::c_api {

inline World& world_of(const karst_world* handle) { return *need(handle, "the world").view.live; }

inline const WorldQueries& queries_of(const karst_view* handle) {
    if (need(handle, "the view").live != nullptr) return *handle->live;
    return handle->own;
}

inline Volume volume_in(const karst_world* world, std::uint32_t id) {
    const std::optional<Volume> found = world_of(world).volume(VolumeId{id});
    if (!found) refuse("there is no volume " + std::to_string(id), ErrorCode::not_found);
    return *found;
}

/// A task that hands its result to `finish`.
template <class T, class Finish>
karst_background_task* new_task(Task<T> task, Finish finish) {
    return new karst_background_task{
        [task = std::move(task), finish = std::move(finish)] { finish(granted(task())); }};
}

}  // namespace karst::c_api
