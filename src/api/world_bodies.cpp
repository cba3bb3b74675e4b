#include <karst/world.hpp>

#include "api/world_parts.hpp"

namespace karst {

Result<> World::release(VolumeId object) {
    return parts_->as_authority([&] { return parts_->resting.release(object); });
}

Result<> World::hold(VolumeId object) {
    return parts_->as_authority([&] { return parts_->resting.hold(object); });
}

Result<> World::push(VolumeId body, Vec3 impulse, std::optional<WorldPos> at) {
    return parts_->as_authority([&] { return parts_->bodies.push(body, impulse, at); });
}

Result<std::vector<Contact>> World::contacts(VolumeId body) const {
    return parts_->as_authority([&]() -> Result<std::vector<Contact>> {
        if (auto found = parts_->volumes.require(body); !found) return found.error();
        return parts_->bodies.contacts(body);
    });
}

}  // namespace karst
