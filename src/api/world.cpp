#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "core/checks.hpp"
#include "core/parallel_for.hpp"
#include "volume/queries.hpp"

namespace karst {

Result<World> World::create(const Layout& layout, const WorldOptions& options) {
    std::vector<VolumeId> ids;
    while (ids.size() < layout.volumes.size())
        ids.push_back({static_cast<std::uint32_t>(ids.size() + 1)});
    auto parts = detail::WorldParts::create(layout, ids, options);
    if (!parts) return parts.error();
    return World(*std::move(parts));
}

World::World(std::unique_ptr<detail::WorldParts> parts) : parts_(std::move(parts)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const detail::VolumeTree& World::tree() const { return parts_->volumes.snapshot(); }

JobSystem* World::workers() const { return parts_->workers; }

WorldView World::view() const {
    WorldView view;
    view.tree_ = std::make_shared<const detail::VolumeTree>(tree());
    return view;
}

void World::run_parallel(std::size_t count, const std::function<void(std::size_t)>& work) const {
    detail::parallel_for(workers(), count, work);
}

Result<Loading> World::prefetch(const Bounds& region) {
    if (auto checked = detail::check(region); !checked) return checked.error();
    const detail::Pager::WaitScope scope(parts_->pager, false);
    Loading loading = Loading::ready;
    for (const detail::VolumeState* volume : parts_->volumes.around(region)) {
        // A query reads a few voxels past what it touches.
        const auto pinned = volume->pin(volume->frame().to_voxels(region).grown(4 * detail::band));
        if (!pinned && pinned.error().code != ErrorCode::not_loaded) return pinned.error();
        if (!pinned) loading = Loading::waiting;
    }
    return loading;
}

std::uint64_t World::hash() const { return detail::hash_world(parts_->volumes); }

Result<ViewerId> World::add_viewer(const ViewerDef& def) {
    return parts_->streamer.viewers().add(def);
}

Result<> World::set_viewer(ViewerId id, const ViewerDef& def) {
    return parts_->streamer.viewers().set(id, def);
}

Result<> World::move_viewer(ViewerId id, WorldPos position) {
    return parts_->streamer.viewers().move(id, position);
}

Result<> World::remove_viewer(ViewerId id) { return parts_->streamer.viewers().remove(id); }

Result<> World::set_style(VolumeId volume, const MeshStyle& style) {
    if (auto found = parts_->volumes.require(volume); !found) return found;
    if (parts_->volumes[volume].def().style == style) return {};
    if (auto checked = detail::check(style); !checked) return checked;
    parts_->volumes.change(volume).set_style(style);
    parts_->streamer.restyle(parts_->volumes[volume]);
    return {};
}

Result<> World::set_mesh_budget(const MeshBudget& budget) {
    return parts_->streamer.set_budget(budget);
}

Result<bool> World::is_ready(const Sphere& region) const {
    return parts_->streamer.readiness().is_ready(region);
}

Result<> World::make_ready(ViewerId id) {
    const detail::Pager::AsIsScope as_is(parts_->pager);
    return parts_->read([&] { return parts_->streamer.make_ready(id); });
}

void World::update(double seconds) { parts_->update(seconds); }

const Events& World::events() const {
    parts_->saver.note_events_read();
    return parts_->events.published();
}

void World::finish_meshing() {
    const detail::Pager::AsIsScope as_is(parts_->pager);
    parts_->bodies.finish();
    parts_->streamer.finish();
    parts_->water.finish_meshing();
    parts_->foliage.update(parts_->streamer.viewers(), detail::Deadline::never());
}

std::vector<MeshBatch> World::take_batches() { return parts_->streamer.visuals().take_batches(); }

std::vector<MeshBatch> World::take_collision_batches() {
    return parts_->bodies.has_physics() ? std::vector<MeshBatch>()
                                        : parts_->streamer.collision().take_batches();
}

const UpdateTimings& World::timings() const { return parts_->timings; }

WorldStats World::stats() const {
    WorldStats stats{.meshing = parts_->streamer.is_behind() || parts_->water.is_behind() ||
                                parts_->foliage.is_behind(parts_->streamer.viewers()),
                     .unsaved = parts_->saver.is_durable() && parts_->saver.has_changes(),
                     .over_budget = parts_->evictor.is_pressed(),
                     .sliding = parts_->slides.is_sliding()};
    for (const auto& selection : parts_->streamer.visuals().selections()) {
        stats.pieces += selection->shown().stats().pieces;
        stats.triangles += selection->shown().stats().triangles;
    }
    return stats;
}

}  // namespace karst
