#include "sandbox/render/interior_visibility.hpp"

#include <algorithm>
#include <cmath>

namespace karst::sandbox {
namespace {

/// Metres past its walls that still count as a player's interior, for a camera that strays.
constexpr double interior_margin = 16;

bool is_players_interior(const Volume& volume) {
    return std::holds_alternative<Interior>(volume.def().base) &&
           volume.def().name.find(':') != std::string::npos;
}

/// Zero within.
double metres_outside(const Volume& volume, WorldPos point) {
    const Vec3 at = volume.transform().to_local(point);
    const Vec3 half = volume.def().size / 2;
    return std::max(
        {std::abs(at.x) - half.x, std::abs(at.y) - half.y, std::abs(at.z) - half.z, 0.0});
}

}  // namespace

InteriorVisibility InteriorVisibility::at(WorldPos eye, const World& world) {
    const std::vector<Volume> volumes = world.volumes();
    const Volume* room = nullptr;
    double nearest = interior_margin;
    for (const Volume& volume : volumes) {
        if (!is_players_interior(volume) || metres_outside(volume, eye) >= nearest) continue;
        nearest = metres_outside(volume, eye);
        room = &volume;
    }
    InteriorVisibility indoors{.is_inside = room != nullptr};
    for (const Volume& volume : volumes) {
        if (room != nullptr ? metres_outside(*room, volume.transform().position) > 0
                            : is_players_interior(volume))
            indoors.hidden.insert(volume.id());
    }
    return indoors;
}

}  // namespace karst::sandbox
