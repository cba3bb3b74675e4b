#include "sandbox/render/gpu_props.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sandbox/render/vertex_layout.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {
namespace {

struct PropInstance {
    glm::vec4 rotation;
    glm::vec3 position, scale, colour;
};

}  // namespace

std::vector<Sphere> GpuProps::set(std::span<const Prop> props) {
    const std::map<std::string, Group> before = std::exchange(groups_, {});
    for (const auto& [model, transform, scale, colour, is_held] : props) {
        Group& group = groups_[model];
        if (group.model == nullptr) group.model = &models_.find(model);
        const double largest = std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
        group.props.push_back({transform.position, transform.rotation, scale, to_linear(colour),
                               group.model->radius() * largest, is_held});
    }
    std::vector<Sphere> shadows;
    const auto note_changes = [&](const auto& groups, const auto& others) {
        for (const auto& [name, group] : groups) {
            if (!group.model->casts_shadow()) continue;
            const auto other = others.find(name);
            for (std::size_t i = 0; i < group.props.size(); ++i) {
                const Placed& prop = group.props[i];
                const bool stays = other != others.end() && i < other->second.props.size() &&
                                   other->second.props[i] == prop;
                if (!stays && !prop.is_held) shadows.push_back({prop.position, prop.radius});
            }
        }
    };
    note_changes(before, groups_);
    note_changes(groups_, before);
    return shadows;
}

void GpuProps::draw(const Pass& pass) const {
    draw_if(pass, false, [](const GpuModel&, const Placed&) { return true; });
}

void GpuProps::draw_held(const Pass& pass) const {
    glDepthRange(0, 0.02);  // Only what is within 2% of the near plane is nearer than this.
    draw_if(pass, true, [](const GpuModel&, const Placed&) { return true; });
    glDepthRange(0, 1);
}

void GpuProps::cast(const Pass& pass, const ShadowMap::Needs& needs) const {
    draw_if(pass, false, [&](const GpuModel& model, const Placed& prop) {
        return model.casts_shadow() && needs({prop.position, prop.radius});
    });
}

void GpuProps::draw_if(const Pass& pass, bool held,
                       const std::function<bool(const GpuModel&, const Placed&)>& wanted) const {
    std::vector<PropInstance> instances;
    for (const auto& [name, group] : groups_) {
        instances.clear();
        for (const Placed& prop : group.props) {
            if (prop.is_held != held || !wanted(*group.model, prop)) continue;
            const Rotation turn = prop.rotation;
            instances.push_back({{turn.x, turn.y, turn.z, turn.w},
                                 to_floats(prop.position - pass.origin),
                                 to_floats(prop.scale),
                                 prop.colour});
        }
        if (instances.empty()) continue;
        const Program& program = pass.use(Shader::prop, group.model->defines());
        program.set("is_held", held ? 1 : 0);

        glBindVertexArray(layout_.name());
        group.model->attach();
        upload<PropInstance>(GL_ARRAY_BUFFER, buffer_.name(), instances);
        describe<PropInstance>(4, 4, GL_FLOAT, offsetof(PropInstance, rotation));
        describe<PropInstance>(5, 3, GL_FLOAT, offsetof(PropInstance, position));
        describe<PropInstance>(6, 3, GL_FLOAT, offsetof(PropInstance, scale));
        describe<PropInstance>(7, 3, GL_FLOAT, offsetof(PropInstance, colour));
        for (const GLuint attribute : {4, 5, 6, 7}) glVertexAttribDivisor(attribute, 1);
        group.model->draw(program, static_cast<GLsizei>(instances.size()));
    }
}

}  // namespace karst::sandbox
