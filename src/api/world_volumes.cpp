#include <karst/world.hpp>

#include "api/world_parts.hpp"

namespace karst {
namespace {

Error of_a_fragment() { return {ErrorCode::not_allowed, "only Karst defines a fragment"}; }

/// Runs a call that takes a volume from its place, so that what it held up may fall.
Result<> displace(detail::WorldParts& parts, VolumeId volume,
                  const std::function<Result<>()>& call) {
    return parts.as_authority([&] {
        return parts.slides.displace(volume, [&] {
            return parts.structure.displace(volume,
                                            [&] { return parts.resting.displace(volume, call); });
        });
    });
}

}  // namespace

std::vector<Volume> World::volumes() const {
    std::vector<Volume> volumes;
    for (const detail::VolumeState& state : parts_->volumes.all()) {
        if (!state.traits().has_parent)
            volumes.push_back(Volume(parts_->self, parts_->volumes.share(state.id())));
    }
    return volumes;
}

std::optional<Volume> World::volume(VolumeId id) const {
    if (parts_->volumes.find(id) == nullptr) return {};
    return Volume(parts_->self, parts_->volumes.share(id));
}

std::optional<Volume> World::volume(std::string_view name) const {
    for (const detail::VolumeState& state : parts_->volumes.all()) {
        if (state.def().name == name) return volume(state.id());
    }
    return {};
}

std::vector<Fragment> World::fragments() const {
    return parts_->read([&] { return parts_->bodies.fragments(); });
}

Result<VolumeId> World::add_volume(const VolumeDef& def) {
    if (detail::traits_of(def).has_parent) return of_a_fragment();
    return parts_->as_authority([&] { return parts_->loader.add(def); });
}

Result<> World::move_volume(VolumeId volume, const Transform& transform) {
    return displace(*parts_, volume, [&] { return parts_->bodies.move(volume, transform); });
}

Result<VolumeId> World::redefine_volume(VolumeId volume, const VolumeDef& def) {
    const detail::VolumeState* before = parts_->volumes.find(volume);
    if (detail::traits_of(def).has_parent || (before != nullptr && before->traits().has_parent))
        return of_a_fragment();
    return parts_->as_authority([&] { return parts_->loader.redefine(volume, def); });
}

Result<> World::remove_volume(VolumeId volume) {
    return displace(*parts_, volume, [&] {
        const detail::VolumeState* state = parts_->volumes.find(volume);
        const std::string name = state != nullptr ? state->name() : "";
        Result<> removed = parts_->loader.dismiss(volume, SavedVolume::State::removed);
        if (removed) parts_->slides.forget(name);
        return removed;
    });
}

Result<> World::unload_volume(VolumeId volume) {
    const auto unload = [&] {
        return parts_->loader.dismiss(volume, SavedVolume::State::unloaded);
    };
    return parts_->as_authority([&] { return parts_->water.unload(volume, unload); });
}

Result<VolumeId> World::load_volume(std::string_view name) {
    return parts_->as_authority([&] { return parts_->loader.load(std::string(name)); });
}

Result<Loading> World::prepare_volume(std::string_view name) {
    return parts_->as_authority([&] { return parts_->loader.prepare(std::string(name)); });
}

}  // namespace karst
