#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "volume/queries.hpp"

namespace karst {

Result<World> World::create(const Layout& layout, const WorldOptions& options) {
    if (auto checked = detail::check_options(options); !checked) return checked.error();
    auto volumes = detail::VolumeSet::create(layout);
    if (!volumes) return volumes.error();
    auto parts = std::make_unique<detail::WorldParts>(std::move(*volumes), options);
    if (options.storage != nullptr) {
        auto saver = detail::Saver::open(*parts->volumes, *options.storage);
        if (!saver) return saver.error();
        parts->saver = std::move(*saver);
    }
    return World(std::move(parts));
}

World::World(std::unique_ptr<detail::WorldParts> parts) : parts_(std::move(parts)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

std::vector<Volume> World::volumes() const {
    std::vector<Volume> volumes;
    for (const detail::VolumeState& state : parts_->volumes->all())
        volumes.push_back(Volume(*parts_, state));
    return volumes;
}

std::optional<Volume> World::volume(VolumeId id) const {
    const detail::VolumeState* state = parts_->volumes->find(id);
    if (state == nullptr) return {};
    return Volume(*parts_, *state);
}

std::optional<Volume> World::volume(std::string_view name) const {
    for (const detail::VolumeState& state : parts_->volumes->all()) {
        if (state.def().name == name) return Volume(*parts_, state);
    }
    return {};
}

Result<Amounts> World::count(const std::optional<Bounds>& region) const {
    return detail::count_world(*parts_->volumes, region);
}

std::uint64_t World::hash() const { return detail::hash_world(*parts_->volumes); }

Result<std::uint64_t> World::hash(const Sphere& region) const {
    return detail::hash_world(*parts_->volumes, region);
}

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
    if (auto found = parts_->volumes->require(volume); !found) return found;
    if ((*parts_->volumes)[volume].def().style == style) return {};
    auto set = parts_->volumes->set_style(volume, style);
    if (set) parts_->streamer.restyle(volume);
    return set;
}

Result<> World::set_mesh_budget(const MeshBudget& budget) {
    return parts_->streamer.set_budget(budget);
}

Result<bool> World::is_ready(const Sphere& region) const {
    return parts_->streamer.readiness().is_ready(region);
}

Result<> World::make_ready(ViewerId id) { return parts_->streamer.make_ready(id); }

void World::update(double seconds) {
    detail::Streamer& streamer = parts_->streamer;
    const double foliage_share = parts_->foliage.is_behind(streamer.viewers()) ? 1.0 / 3 : 0;
    parts_->foliage.update(streamer.viewers(), streamer.update(foliage_share));
    parts_->journal.gathering().ready = streamer.readiness().take_news(streamer.viewers());
    parts_->journal.advance(seconds);
}

const Events& World::events() const { return parts_->journal.published(); }

void World::finish_meshing() {
    parts_->streamer.finish();
    parts_->foliage.update(parts_->streamer.viewers(), detail::Deadline::never());
}

std::vector<MeshBatch> World::take_batches() { return parts_->streamer.visuals().take_batches(); }

std::vector<MeshBatch> World::take_collision_batches() {
    return parts_->streamer.collision().take_batches();
}

Result<> World::save() {
    if (!parts_->saver) return Error{ErrorCode::not_found, "the world has no storage to save to"};
    return parts_->saver->save();
}

WorldStats World::stats() const {
    WorldStats stats{.meshing = parts_->streamer.is_behind() ||
                                parts_->foliage.is_behind(parts_->streamer.viewers())};
    for (const auto& selection : parts_->streamer.visuals().selections()) {
        stats.pieces += selection->shown().stats().pieces;
        stats.triangles += selection->shown().stats().triangles;
    }
    return stats;
}

}  // namespace karst
