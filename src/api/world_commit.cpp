// The order in which the parts of a world hear of a change.

#include "api/world_parts.hpp"

namespace karst::detail {

Result<> WorldParts::commit(Commit& commit) {
    const Pager::AsIsScope as_is(pager);
    if (auto room = evictor.make_room(commit, streamer.viewers()); !room) return room;
    if (auto pinned = VolumeSet::pin(commit); !pinned) return pinned;
    const Result<WaterSystem::Pinned> wet = water.pin(commit);
    if (!wet) return wet.error();
    // Nothing fails from here on.
    volumes.store(commit);
    water.follow(commit, *wet);
    streamer.follow(commit);
    foliage.follow(commit);
    navigation.follow(commit);
    saver.tracker().follow(commit);
    bodies.follow(commit);
    // It adds and removes volumes. Their rock has left its parent, and they get the ids for events.
    fragments.follow(commit);
    if (!is_replica) structure.follow(commit);
    late_falls.follow(commit);
    if (!is_replica) slides.follow(commit);
    events.follow(commit);
    for (const std::unique_ptr<ServerSide>& server : servers) server->follow(commit);
    return {};
}

void WorldParts::follow(const VolumeState& volume, VolumeChange change) {
    const bool is_replicated = volume.traits().is_replicated;
    if (change != VolumeChange::retooled) {
        streamer.follow(volume, change);
        // Before a body that is removed loses its cause.
        if (!is_replica) resting.follow(volume, change);
        late_falls.follow(volume, change);
        fragments.follow(volume, change);
        // A new body waits for the round of collision that the streamer has just marked.
        bodies.follow(volume, change);
        if (!is_replicated) return;
        if (!is_replica) structure.follow(volume, change);
        water.follow(volume, change);
        slides.follow(volume, change);
        foliage.follow(volume, change);
        navigation.follow(volume, change);
        saver.tracker().follow(volume, change);
        events.follow(volume, change);
        interiors.follow(volume, change);
    }
    if (change == VolumeChange::removed && volume.traits().is_editable) {
        editor.forget_steps(volume.id());
        diggers.send_out_of(volume.id());
    }
    for (const std::unique_ptr<ServerSide>& server : servers) server->follow(volume, change);
}

void WorldParts::follow_water(const Bounds& box) {
    events.gathering().reshaped.push_back(box);
    smoke_walls.report(box);
    foliage.follow_water(box);
    bodies.follow_water(box);
}

}  // namespace karst::detail
