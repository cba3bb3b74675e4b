#pragma once

#include <karst/world.hpp>
#include <string>
#include <vector>

#include "editor/footing.hpp"

namespace karst::editor {

/// The plants of a world that were planted one by one, and where each stands. Volumes and types are
/// known by name, so the list outlasts a change of their keys.
class PlantedPlants {
public:
    static Result<PlantedPlants> of(const World& world, const Generators& generators);

    /// Takes a volume's plants out before it gets other voxels, which would change their ids.
    /// `replant` puts them back.
    Result<> lift(World& world, const Volume& volume);
    /// Plants those anew whose ground has moved.
    Result<> replant(World& world, Ground::Roofed roofed);

private:
    struct Planted {
        PlantId id;
        std::string type;
        Vec3 foot;  ///< In its volume's space.
        double turn = 0, scale = 1;
        double distance = 0;  ///< That a sample at its foot gives.
        bool is_on_open_floor = false, is_lifted = false;
    };
    struct OfVolume {
        std::string name;
        std::vector<Planted> plants;
    };

    static Result<> plant_at(World& world, const Volume& volume, Planted& plant, WorldPos foot);

    std::vector<OfVolume> volumes_;
};

}  // namespace karst::editor
