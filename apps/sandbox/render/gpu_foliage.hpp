#pragma once

#include <karst/world.hpp>
#include <map>

#include "sandbox/render/gpu_models.hpp"
#include "sandbox/render/interior_visibility.hpp"
#include "sandbox/render/occlusion.hpp"
#include "sandbox/render/quality.hpp"
#include "sandbox/render/shadow_map.hpp"

namespace karst::sandbox {

/// The plots on show, in the GPU's memory. Each is one instanced draw of its type's model.
class GpuFoliage {
public:
    GpuFoliage(GpuModels& models, const Quality& quality) : models_(models), quality_(quality) {}

    /// Gives the places in which shadows have come or gone.
    std::vector<Sphere> apply(const FoliageBatch& batch, const World& world);

    void draw(const Pass& pass, const View& view, const InteriorVisibility& indoors,
              Occlusion& occlusion) const;
    /// Draws into a shadow map the plots that it `needs`.
    void cast(const Pass& pass, const ShadowMap::Needs& needs,
              const std::set<VolumeId>& hidden) const;

private:
    struct Instance {
        glm::vec4 foot_and_scale, rotation;
    };
    struct Instances {
        Instances(const Plot& plot, const VolumeDef& volume, GpuModels& models,
                  const Quality& quality);
        bool is_in_reach(WorldPos eye) const;
        void draw(const Program& program, WorldPos origin) const;

        const GpuModel& model;
        const GpuModel* far_model = nullptr;  ///< Only with a plain quality.
        std::vector<Instance> plants;         ///< The same.
        GlObject<GlKind::vertex_array> layout;
        GlObject<GlKind::buffer> buffer;
        GLsizei count;
        Box box;
        Sphere bounds;
        glm::vec3 colour{};
        double distance = 0;
        bool casts_shadows, receives_shadows;
    };

    /// Fills the buffer, and has the bound vertex array draw the model at each of the plants.
    static void attach(const GpuModel& model, GLuint buffer, std::span<const Instance> plants);
    /// Draws only the plants that are in view, and the small ones with fewer leaves.
    void draw_visible(const Instances& plot, const Program& program, const View& view) const;

    GpuModels& models_;
    Quality quality_;
    GlObject<GlKind::vertex_array> visible_layout_;
    GlObject<GlKind::buffer> visible_;
    std::map<PlotId, Instances> plots_;
};

}  // namespace karst::sandbox
