#pragma once

#include <karst/world.hpp>
#include <map>

#include "sandbox/render/gpu_models.hpp"
#include "sandbox/render/interior_visibility.hpp"
#include "sandbox/render/occlusion.hpp"
#include "sandbox/render/shadow_map.hpp"

namespace karst::sandbox {

/// The plots on show, in the GPU's memory. Each is one instanced draw of its type's model.
class GpuFoliage {
public:
    /// `reach` is as in Quality.
    GpuFoliage(GpuModels& models, double reach) : models_(models), reach_(reach) {}

    /// Gives the places in which shadows have come or gone.
    std::vector<Sphere> apply(const FoliageBatch& batch, const World& world);

    void draw(const Pass& pass, const View& view, const InteriorVisibility& indoors,
              Occlusion& occlusion) const;
    /// Draws into a shadow map the plots that it `needs`.
    void cast(const Pass& pass, const ShadowMap::Needs& needs,
              const std::set<VolumeId>& hidden) const;

private:
    struct Instances {
        Instances(const Plot& plot, const VolumeDef& volume, GpuModels& models, double reach);
        bool is_in_reach(WorldPos eye) const;
        void draw(const Program& program, WorldPos origin) const;

        const GpuModel& model;
        GlObject<GlKind::vertex_array> layout;
        GlObject<GlKind::buffer> buffer;
        GLsizei count;
        Box box;
        Sphere bounds;
        glm::vec3 colour{};
        double distance = 0;
        bool casts_shadows, receives_shadows;
    };

    GpuModels& models_;
    double reach_;
    std::map<PlotId, Instances> plots_;
};

}  // namespace karst::sandbox
