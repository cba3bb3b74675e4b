#pragma once

#include "drawing/piece_renderer.hpp"

namespace karst::godot {

/// Draws the water's surface, and the murk around a camera that is under it.
class WaterRenderer {
public:
    explicit WaterRenderer(const Instance& owner) : owner_(owner) {}

    /// `camera` may be null.
    void update(const World& world, const gd::Node3D& camera);
    void show_visible() const;

private:
    void follow_material();
    void show(const WaterPiece& piece);
    void show_murk(const std::optional<WaterSample>& at_eye);

    const Instance& owner_;
    gd::ShaderMaterial own_material_, murk_material_;
    gd::Material material_;
    std::map<WaterPieceId, Drawn> pieces_;
    std::optional<gd::OwnedNode<gd::MeshInstance3D>> murk_;
};

}  // namespace karst::godot
