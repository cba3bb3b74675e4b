#pragma once

#include <map>

#include <karst/smoke.hpp>

#include "engine/values.hpp"

namespace karst::godot {

/// Draws each cloud as a volume that the sun lights.
class SmokeRenderer {
public:
    explicit SmokeRenderer(gd::Node3D parent) : parent_(std::move(parent)) {}

    /// `sun` may be null.
    void update(Smoke smoke, const gd::DirectionalLight3D& sun);

private:
    struct Shown {
        gd::ShaderMaterial material;
        gd::ImageTexture3D density;
        gd::OwnedNode<gd::MeshInstance3D> box;
    };

    Shown& shown_for(CloudId id);

    gd::Node3D parent_;
    gd::Shader shader_;
    std::map<CloudId, Shown> clouds_;
};

}  // namespace karst::godot
