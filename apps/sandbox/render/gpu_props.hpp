#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sandbox/render/draw_list.hpp"
#include "sandbox/render/gpu_models.hpp"
#include "sandbox/render/shaders.hpp"
#include "sandbox/render/shadow_map.hpp"

namespace karst::sandbox {

/// One frame's props. All those of a model are one instanced draw.
class GpuProps {
public:
    explicit GpuProps(GpuModels& models) : models_(models) {}

    /// Takes them in place of the last ones. Gives the places in which shadows have come or gone.
    std::vector<Sphere> set(std::span<const Prop> props);

    void draw(const Pass& pass) const;
    /// In front of all that is drawn so far.
    void draw_held(const Pass& pass) const;
    void cast(const Pass& pass, const ShadowMap::Needs& needs) const;

private:
    struct Placed {
        WorldPos position;
        Rotation rotation;
        Vec3 scale;
        glm::vec3 colour;
        double radius;
        bool is_held;
        friend bool operator==(const Placed&, const Placed&) = default;
    };
    struct Group {
        const GpuModel* model = nullptr;
        std::vector<Placed> props;
    };

    void draw_if(const Pass& pass, bool held,
                 const std::function<bool(const GpuModel&, const Placed&)>& wanted) const;

    GpuModels& models_;
    std::map<std::string, Group> groups_;
    GlObject<GlKind::vertex_array> layout_;
    GlObject<GlKind::buffer> buffer_;
};

}  // namespace karst::sandbox
