#pragma once

#include "nodes/volume_sync.hpp"
#include "physics/patched_collision.hpp"

namespace karst::godot {

/// Opens the game's own ground where patches have holes: in its shaders, and in its collision.
class Patches {
public:
    explicit Patches(const VolumeSync& nodes) : nodes_(nodes) {}
    Patches(const Patches&) = delete;
    Patches& operator=(const Patches&) = delete;
    ~Patches() { release(); }

    /// Call it when volumes have come or gone.
    void find(const World& world);
    void apply(const Holes& holes);

private:
    struct Mask {
        gd::Image image;
        gd::ImageTexture texture;
        Bounds bounds;
        std::uint64_t ground = 0;  ///< The instance id of its MeshInstance3D.
    };

    void release();
    void open(const gd::MeshInstance3D& ground, const Mask& mask, VolumeNode& patch);
    gd::ShaderMaterial shader_material_of(const gd::MeshInstance3D& ground, std::int64_t surface);

    const VolumeSync& nodes_;
    std::map<VolumeId, Mask> masks_;
    gd::Shader shader_;
    /// By the ground and its surface.
    std::map<std::pair<std::uint64_t, std::int64_t>, gd::ShaderMaterial> stand_ins_;
    /// The areas of the patches that each material shows.
    std::map<std::uint64_t, std::vector<gd::Vector4>> areas_;
    std::list<PatchedCollision> collision_;
};

}  // namespace karst::godot
