#pragma once

#include <functional>
#include <map>

#include <karst/world.hpp>

#include "sandbox/render/program.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

/// The plots on show, in the GPU's memory. Each is one instanced draw of its type's shape.
class GpuFoliage {
public:
    /// `reach` is as in Quality.
    static Result<GpuFoliage> create(double reach);

    /// Gives the places in which shadows have come or gone.
    std::vector<Sphere> apply(const FoliageBatch& batch, const World& world);

    const Program& program() const { return lit_; }
    /// `program()` is in use, with the uniforms of daylight.glsl set.
    void draw(const View& view) const;
    /// Draws into a shadow map the plots that it `needs`.
    void cast(const glm::mat4& to_map, WorldPos origin,
              const std::function<bool(const Sphere&)>& needs) const;

private:
    struct Type {
        Type(const FoliageDef& def, double reach);

        GlObject<GlKind::buffer> vertices, indices;
        GLsizei index_count = 0;
        double radius = 0;  ///< Metres, at scale 1.
        bool casts_shadow = false;
        glm::vec3 colour;
        double distance;
    };

    struct Instances {
        Instances(const Plot& plot, const Type& of);
        bool is_in_reach(WorldPos eye) const;
        void draw(const Program& program, WorldPos origin) const;

        const Type& type;
        GlObject<GlKind::vertex_array> layout;
        GlObject<GlKind::buffer> buffer;
        GLsizei count;
        Sphere bounds;
    };

    GpuFoliage(Program lit, Program depth_only, double reach)
        : lit_(std::move(lit)), depth_only_(std::move(depth_only)), reach_(reach) {}

    Program lit_, depth_only_;
    double reach_;
    std::map<std::pair<VolumeId, FoliageId>, Type> types_;
    std::map<PlotId, Instances> plots_;
};

}  // namespace karst::sandbox
