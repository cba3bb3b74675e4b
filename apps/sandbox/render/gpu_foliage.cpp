#include "sandbox/render/gpu_foliage.hpp"

#include <algorithm>

#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include "sandbox/embedded.hpp"
#include "sandbox/render/plant_shapes.hpp"
#include "sandbox/render/vertex_layout.hpp"

namespace karst::sandbox {
namespace {

struct Instance {
    glm::vec4 foot_and_scale, rotation;
};

Sphere enclose(const std::vector<Plant>& plants, double plant_radius) {
    const WorldPos first = plants.front().position;
    Vec3 sum;
    for (const Plant& plant : plants) sum = sum + (plant.position - first);
    Sphere bounds{first + sum / static_cast<double>(plants.size()), 0};
    for (const Plant& plant : plants) {
        const double reach = length(plant.position - bounds.centre) + plant_radius * plant.scale;
        bounds.radius = std::max(bounds.radius, reach);
    }
    return bounds;
}

}  // namespace

GpuFoliage::Type::Type(const FoliageDef& def, double reach)
    : colour(glm::pow(glm::vec3(def.colour[0], def.colour[1], def.colour[2]), glm::vec3(2.2F))),
      distance(reach *
               std::min(def.distance, ViewerDef{}.detail_distance * (1 << def.coarsest_level))) {
    const PlantShape shape = make_plant_shape(def.model);
    // Both go in as plain arrays, since an index buffer is bound to whichever layout is.
    upload<PlantShape::Vertex>(GL_ARRAY_BUFFER, vertices.name(), shape.vertices);
    upload<std::uint16_t>(GL_ARRAY_BUFFER, indices.name(), shape.indices);
    index_count = static_cast<GLsizei>(shape.indices.size());
    casts_shadow = shape.casts_shadow;
    for (const PlantShape::Vertex& vertex : shape.vertices) {
        radius = std::max<double>(radius, glm::length(vertex.position));
    }
}

GpuFoliage::Instances::Instances(const Plot& plot, const Type& of)
    : type(of),
      count(static_cast<GLsizei>(plot.plants.size())),
      bounds(enclose(plot.plants, of.radius)) {
    using Vertex = PlantShape::Vertex;
    glBindVertexArray(layout.name());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, type.indices.name());
    glBindBuffer(GL_ARRAY_BUFFER, type.vertices.name());
    describe<Vertex>(0, 3, GL_FLOAT, offsetof(Vertex, position));
    describe<Vertex>(1, 3, GL_FLOAT, offsetof(Vertex, normal));
    describe<Vertex>(2, 4, GL_FLOAT, offsetof(Vertex, paint));

    std::vector<Instance> instances;
    instances.reserve(plot.plants.size());
    for (const auto& [id, position, turn, scale] : plot.plants) {
        instances.push_back(
            {{to_floats(position - bounds.centre), scale}, {turn.x, turn.y, turn.z, turn.w}});
    }
    upload<Instance>(GL_ARRAY_BUFFER, buffer.name(), instances);
    describe<Instance>(3, 4, GL_FLOAT, offsetof(Instance, foot_and_scale));
    describe<Instance>(4, 4, GL_FLOAT, offsetof(Instance, rotation));
    glVertexAttribDivisor(3, 1);
    glVertexAttribDivisor(4, 1);
}

bool GpuFoliage::Instances::is_in_reach(WorldPos eye) const {
    return length(bounds.centre - eye) - bounds.radius < type.distance;
}

void GpuFoliage::Instances::draw(const Program& program, WorldPos origin) const {
    program.set("offset", to_floats(bounds.centre - origin));
    glBindVertexArray(layout.name());
    glDrawElementsInstanced(GL_TRIANGLES, type.index_count, GL_UNSIGNED_SHORT, nullptr, count);
}

Result<GpuFoliage> GpuFoliage::create(double reach) {
    auto lit = Program::compile("plant", embedded::plant_glsl,
                                {embedded::air_glsl, embedded::daylight_glsl});
    if (!lit) return lit.error();
    auto depth_only =
        Program::compile("plant depth", embedded::plant_glsl, {"#define DEPTH_ONLY\n"});
    if (!depth_only) return depth_only.error();
    return GpuFoliage(std::move(*lit), std::move(*depth_only), reach);
}

std::vector<Sphere> GpuFoliage::apply(const FoliageBatch& batch, const World& world) {
    std::vector<Sphere> shadows;
    const auto note = [&](const Instances& plot) {
        if (plot.type.casts_shadow) shadows.push_back(plot.bounds);
    };
    const auto remove = [&](const PlotId& id) {
        if (const auto old = plots_.extract(id)) note(old.mapped());
    };
    std::ranges::for_each(batch.removed, remove);
    for (const Plot& plot : batch.plots) {
        remove(plot.id);
        const std::optional<Volume> volume = world.volume(plot.id.volume);
        if (!plot.visuals || !volume) continue;
        const FoliageDef& def = volume->def().foliage[plot.id.type.value - 1U];
        const Type& type =
            types_.try_emplace({plot.id.volume, plot.id.type}, def, reach_).first->second;
        note(plots_.try_emplace(plot.id, plot, type).first->second);
    }
    std::erase_if(types_, [&](const auto& type) {
        const VolumeId volume = type.first.first;
        const auto of_volume = [&](const auto& plot) { return plot.first.volume == volume; };
        return !world.volume(volume) && std::ranges::none_of(plots_, of_volume);
    });
    return shadows;
}

void GpuFoliage::draw(const View& view) const {
    glDisable(GL_CULL_FACE);
    for (const auto& [id, plot] : plots_) {
        if (!plot.is_in_reach(view.camera.eye) || !view.sees(plot.bounds)) continue;
        lit_.set("colour", plot.type.colour);
        lit_.set("type_distance", plot.type.distance);
        lit_.set("radius", plot.type.radius);
        plot.draw(lit_, view.origin);
    }
    glEnable(GL_CULL_FACE);
}

void GpuFoliage::cast(const glm::mat4& to_map, WorldPos origin,
                      const std::function<bool(const Sphere&)>& needs) const {
    depth_only_.use();
    depth_only_.set("to_clip", to_map);
    for (const auto& [id, plot] : plots_) {
        if (plot.type.casts_shadow && plot.is_in_reach(origin) && needs(plot.bounds))
            plot.draw(depth_only_, origin);
    }
}

}  // namespace karst::sandbox
