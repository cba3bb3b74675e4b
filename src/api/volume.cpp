#include <karst/volume.hpp>

#include "api/world_parts.hpp"
#include "core/checks.hpp"
#include "ground/spline_base.hpp"
#include "rules/tiles.hpp"
#include "stream/whole_surface.hpp"
#include "volume/voxel_difference.hpp"

namespace karst {

using detail::WorldParts;

VolumeId Volume::id() const { return state_->id(); }

const VolumeDef& Volume::def() const { return state_->def(); }

Transform Volume::transform() const { return state_->frame().transform(); }

Bounds Volume::bounds() const { return state_->frame().to_world(state_->base().room()); }

bool Volume::is_body() const { return state_->motion().has_value(); }

bool Volume::is_held() const { return state_->is_held(); }

VolumeStats Volume::stats() const {
    return {
        state_->chunks().size(),
        state_->chunks().revision() + state_->plants().revision(),
        state_->bytes(),
        with_world(world_, [&](WorldParts& world) { return world.streamer.visuals().stats(id()); }),
        with_world(world_,
                   [&](WorldParts& world) { return world.streamer.collision().stats(id()); }),
        std::ssize(state_->plants().all())};
}

std::span<const MaterialDef> Volume::materials() const { return state_->palette().materials(); }

const MaterialDef& Volume::material(MaterialId id) const {
    static const MaterialDef none;
    return id && id.value <= materials().size() ? state_->palette()[id] : none;
}

MaterialId Volume::find_material(std::string_view name) const {
    return state_->palette().find(name);
}

std::span<const Finish> Volume::finishes() const {
    const auto& looks = state_->appearance();
    return looks ? looks->finishes : std::span<const Finish>();
}

std::span<const Tile> Volume::tiles() const {
    const Tiling* tiling = detail::tiling_of(def());
    return tiling != nullptr ? tiling->tiles : std::span<const Tile>();
}

Result<Tile> Volume::tile_at(WorldPos point) const {
    if (auto checked = detail::Checks().position("the point", point).result(); !checked)
        return checked.error();
    const Result<detail::SharedTiles> tiled = detail::require_tiles(*state_);
    if (!tiled) return tiled.error();
    return (*tiled)->tile_at(state_->frame().to_voxels(point));
}

Result<std::vector<SplineStation>> Volume::trace(const Spline& spline) const {
    return detail::trace_over(def(), state_->base(), spline);
}

Result<Holes> Volume::holes() const {
    return with_world(world_, [&](WorldParts& world) {
        const Result<> found = world.volumes.require(id());
        return found ? detail::find_holes(*state_) : found.error();
    });
}

Result<Surface> Volume::closed_surface(std::optional<WorldPos> viewer) const {
    return with_world(world_, [&](WorldParts& world) {
        // The storage no longer holds the chunks of one that has gone as they were.
        const Result<> found = world.volumes.require(id());
        return found ? detail::whole_surface(*state_, viewer, nullptr) : found.error();
    });
}

Task<Surface> Volume::closed_surface_task(std::optional<WorldPos> viewer) const {
    return detail::as_task(with_world(world_, [&](WorldParts& world) {
        const Result<> found = world.volumes.require(id());
        return found ? detail::closed_surface_task(*state_, viewer) : found.error();
    }));
}

Result<Surface> Volume::surface(std::optional<WorldPos> viewer) const {
    return with_world(world_, [&](WorldParts& world) {
        const Result<> found = world.volumes.require(id());
        const detail::VolumeFinder others = world.volumes.finder();
        return found ? detail::whole_surface(*state_, viewer, &others) : found.error();
    });
}

}  // namespace karst
