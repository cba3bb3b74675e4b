#pragma once

#include "nodes/volume_sync.hpp"

namespace karst::godot {

/// The ground shader's materials for one palette.
class GroundMaterials {
public:
    static constexpr int fade_steps = 8;

    GroundMaterials(const Volume& volume, const VolumeSync& nodes);

    /// Sets the uniforms that describe the palette.
    void describe_to(const gd::ShaderMaterial& material) const;

    /// By the shader and the range of the dither in which they are drawn.
    std::map<std::tuple<std::uint64_t, int, int>, gd::ShaderMaterial> made;

private:
    gd::PackedColorArray colours_;
    gd::PackedVector4Array surfaces_;
    gd::Texture2DArray textures_, normal_maps_;
};

/// Chooses and makes the materials that a world is drawn with.
class Materials {
public:
    Materials(const Instance& owner, const VolumeSync& nodes) : owner_(owner), nodes_(nodes) {}

    /// Whether any material of a KarstWorld has a surface of the game's own.
    static bool needs_sections(const Instance& owner, const VolumeSync& nodes);

    /// `section` is null for a piece with weights.
    gd::Material of(const Volume& volume, const Piece& piece, const Section* section);
    /// One that is drawn from and to those steps of the dither. Null if the piece cannot fade.
    gd::Material fading(const Volume& volume,
                        const std::shared_ptr<const std::vector<MaterialDef>>& palette, int from,
                        int to);

private:
    gd::ShaderMaterial ground(const Volume& volume,
                              const std::shared_ptr<const std::vector<MaterialDef>>& palette,
                              int from, int to);
    gd::Material of_object(const Volume& volume, std::size_t finish);

    const Instance& owner_;
    const VolumeSync& nodes_;
    std::map<std::string, gd::Shader> shaders_;
    std::map<std::shared_ptr<const std::vector<MaterialDef>>, GroundMaterials> palettes_;
    /// By the material that each is a copy of, and its colour.
    std::map<std::pair<std::uint64_t, std::array<double, 3>>, gd::BaseMaterial3D> tinted_;
};

}  // namespace karst::godot
