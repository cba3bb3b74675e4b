#include "sandbox/render/gpu_foliage.hpp"

#include <algorithm>

#include "sandbox/render/vertex_layout.hpp"

namespace karst::sandbox {
namespace {

// With a plain quality.
constexpr int near_thinning = 2, far_thinning = 6;

Box enclose(const std::vector<Plant>& plants, double plant_radius) {
    WorldPos low = plants.front().position;
    WorldPos high = low;
    for (const auto& [id, at, turn, scale] : plants) {
        const double reach = plant_radius * scale;
        low = {std::min(low.x, at.x - reach), std::min(low.y, at.y - reach),
               std::min(low.z, at.z - reach)};
        high = {std::max(high.x, at.x + reach), std::max(high.y, at.y + reach),
                std::max(high.z, at.z + reach)};
    }
    return {low + (high - low) / 2, high - low};
}

/// Changes the program only when a model needs another variant.
class PlantProgram {
public:
    explicit PlantProgram(const Pass& pass) : pass_(pass) {}

    const Program& use_for(const GpuModel& model) {
        if (program_ == nullptr || defines_ != model.defines()) {
            defines_ = model.defines();
            program_ = &pass_.use(Shader::plant, defines_);
        }
        return *program_;
    }

private:
    const Pass& pass_;
    const Program* program_ = nullptr;
    std::string defines_;
};

}  // namespace

GpuFoliage::Instances::Instances(const Plot& plot, const VolumeDef& volume, GpuModels& models,
                                 const Quality& quality)
    : model(models.find(volume.foliage[plot.id.type.value - 1U].model,
                        quality.is_plain ? near_thinning : 1)),
      count(static_cast<GLsizei>(plot.plants.size())),
      box(enclose(plot.plants, model.radius())),
      bounds{box.centre, length(box.size) / 2},
      casts_shadows(volume.casts_shadows && model.casts_shadow()),
      receives_shadows(volume.receives_shadows) {
    const FoliageDef& def = volume.foliage[plot.id.type.value - 1U];
    colour = model.is_of_file() ? to_tint(def.colour) : to_linear(def.colour);
    distance = quality.foliage_reach *
               std::min(def.distance, ViewerDef{}.detail_distance * (1 << def.coarsest_level));

    std::vector<Instance> instances;
    instances.reserve(plot.plants.size());
    for (const auto& [id, position, turn, scale] : plot.plants)
        instances.push_back(
            {{to_floats(position - bounds.centre), scale}, {turn.x, turn.y, turn.z, turn.w}});
    if (quality.is_plain) far_model = &models.find(def.model, far_thinning);
    glBindVertexArray(layout.name());
    attach(model, buffer.name(), instances);
    if (quality.is_plain) plants = std::move(instances);
}

void GpuFoliage::attach(const GpuModel& model, GLuint buffer, std::span<const Instance> plants) {
    model.attach();
    upload(GL_ARRAY_BUFFER, buffer, plants);
    describe<Instance>(4, 4, GL_FLOAT, offsetof(Instance, rotation));
    describe<Instance>(5, 4, GL_FLOAT, offsetof(Instance, foot_and_scale));
    for (const GLuint attribute : {4, 5}) glVertexAttribDivisor(attribute, 1);
}

void GpuFoliage::draw_visible(const Instances& plot, const Program& program,
                              const View& view) const {
    constexpr double near_radii = 5, last_radii = 60;
    std::vector<Instance> close, distant;
    for (const Instance& plant : plot.plants) {
        const glm::vec4& at = plant.foot_and_scale;
        const Sphere bounds{plot.bounds.centre + Vec3{at.x, at.y, at.z},
                            plot.model.radius() * at.w};
        const double range = length(bounds.centre - view.camera.eye);
        if (range > std::min(plot.distance, last_radii * bounds.radius) || !view.sees(bounds))
            continue;
        (range < near_radii * bounds.radius ? close : distant).push_back(plant);
    }
    program.set("offset", to_floats(plot.bounds.centre - view.origin));
    glBindVertexArray(visible_layout_.name());
    for (const auto& [model, plants] :
         {std::pair(&plot.model, &close), std::pair(plot.far_model, &distant)}) {
        if (plants->empty()) continue;
        attach(*model, visible_.name(), *plants);
        model->draw(program, static_cast<GLsizei>(plants->size()));
    }
}

bool GpuFoliage::Instances::is_in_reach(WorldPos eye) const {
    return length(bounds.centre - eye) - bounds.radius < distance;
}

void GpuFoliage::Instances::draw(const Program& program, WorldPos origin) const {
    program.set("offset", to_floats(bounds.centre - origin));
    glBindVertexArray(layout.name());
    model.draw(program, count);
}

std::vector<Sphere> GpuFoliage::apply(const FoliageBatch& batch, const World& world) {
    std::vector<Sphere> shadows;
    const auto note = [&](const Instances& plot) {
        if (plot.casts_shadows) shadows.push_back(plot.bounds);
    };
    const auto remove = [&](const PlotId& id) {
        if (const auto old = plots_.extract(id)) note(old.mapped());
    };
    std::ranges::for_each(batch.removed, remove);
    for (const Plot& plot : batch.plots) {
        remove(plot.id);
        const std::optional<Volume> volume = world.volume(plot.id.volume);
        if (plot.visuals && volume && !plot.plants.empty())
            note(plots_.try_emplace(plot.id, plot, volume->def(), models_, quality_).first->second);
    }
    return shadows;
}

void GpuFoliage::draw(const Pass& pass, const View& view, const InteriorVisibility& indoors,
                      Occlusion& occlusion) const {
    std::vector<std::pair<const Instances*, Occlusion::Doubt>> seen;
    for (const auto& [id, plot] : plots_) {
        if (plot.is_in_reach(view.camera.eye) && view.sees(plot.bounds) &&
            !indoors.hidden.contains(id.volume))
            seen.emplace_back(&plot, occlusion.doubt(plot.box));
    }
    occlusion.test();
    glDisable(GL_CULL_FACE);
    PlantProgram programs(pass);
    for (const auto& entry : seen) {
        const Instances& plot = *entry.first;
        const Program& program = programs.use_for(plot.model);
        program.set("colour", plot.colour);
        program.set("type_distance", plot.distance);
        program.set("radius", plot.model.radius());
        program.set("receives_shadows", plot.receives_shadows ? 1.0 : 0.0);
        occlusion.unless_hidden(entry.second, [&] {
            quality_.is_plain ? draw_visible(plot, program, view) : plot.draw(program, pass.origin);
        });
    }
    glEnable(GL_CULL_FACE);
}

void GpuFoliage::cast(const Pass& pass, const ShadowMap::Needs& needs,
                      const std::set<VolumeId>& hidden) const {
    PlantProgram programs(pass);
    for (const auto& [id, plot] : plots_) {
        if (plot.casts_shadows && !hidden.contains(id.volume) && plot.is_in_reach(pass.origin) &&
            needs(plot.bounds))
            plot.draw(programs.use_for(plot.model), pass.origin);
    }
}

}  // namespace karst::sandbox
