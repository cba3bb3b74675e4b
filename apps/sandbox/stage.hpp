#pragma once

#include <optional>

#include <karst/world.hpp>

#include "game/mesh_ground.hpp"
#include "game/messages.hpp"
#include "sandbox/render/renderer.hpp"

namespace karst::sandbox {

/// Joins a world to a renderer: keeps a viewer at the camera, and hands on the pieces that change.
class Stage {
public:
    /// Without a `view_distance`, it takes as much as `quality` can afford.
    static Result<Stage> create(World& world, const game::MeshGround* ground,
                                const Quality& quality, std::optional<double> view_distance);

    const Quality& quality() const { return quality_; }

    /// Asks for the ground around `eye`. It comes with the world's next updates.
    Result<> follow(WorldPos eye);
    void draw(const Camera& camera, const Canvas& canvas,
              std::span<const game::OtherPlayer> others);

private:
    Stage(World& world, const ViewerDef& def, const Quality& quality, Renderer renderer)
        : world_(world), def_(def), quality_(quality), renderer_(std::move(renderer)) {}

    World& world_;
    ViewerId viewer_;
    ViewerDef def_;
    Quality quality_;
    Renderer renderer_;
};

}  // namespace karst::sandbox
