#include "drawing/effects.hpp"

namespace karst::godot {
namespace {

void set_up_chips(const gd::CPUParticles3D& node) {
    const auto material = gd::make<gd::StandardMaterial3D>();
    material.set_flag(gd::BaseMaterial3D::FLAG_ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(gd::BaseMaterial3D::FLAG_SRGB_VERTEX_COLOR, true);
    const auto chip = gd::make<gd::PrismMesh>();
    chip.set_size({0.08F, 0.08F, 0.08F});
    chip.set_material(material);
    node.set_emitting(false);
    node.set_mesh(chip);
    node.set_one_shot(true);
    node.set_explosiveness_ratio(1);
    node.set_lifetime(0.9);
    node.set_spread(55);
    node.set_emission_shape(gd::CPUParticles3D::EMISSION_SHAPE_SPHERE);
    node.set_emission_sphere_radius(0.4);
    node.set_param_max(gd::CPUParticles3D::PARAM_ANGLE, 360);
}

}  // namespace

void Effects::play(const World& world) {
    const auto play_one = [&](const Cue& cue) {
        const std::optional<Volume> volume = world.volume(cue.volume);
        if (!volume || !cue.material) return;
        const MaterialDef& material = volume->material(cue.material);
        if (owner_.get<bool>("chips") && cue.kind != Cue::Kind::build) throw_chips(cue, material);
        if (const Instance* const look = nodes_.look_of(*volume, material.name))
            play_sound(cue, *look);
    };
    for (const Cue& cue : world.events().cues) play_one(cue);
    for (const Impact& it : world.events().impacts) {
        if (!it.is_cosmetic)
            play_one({.volume = it.body,
                      .place = it.place,
                      .normal = it.normal,
                      .material = it.material});
    }
}

void Effects::throw_chips(const Cue& cue, const MaterialDef& material) {
    if (chips_.size() < max_at_once) chips_.emplace_back(owner_.self<gd::Node>(), set_up_chips);
    const gd::CPUParticles3D node = chips_[thrown_++ % max_at_once].get();
    if (!node) return;
    const bool is_blast = cue.kind == Cue::Kind::blast;
    node.set_position(gd::narrowed(cue.place));
    node.set_direction(gd::narrowed(cue.normal + Vec3{0, 0.5, 0}));
    node.set_color(gd::colour_of(material.look.colour));
    node.set_amount(is_blast ? 96 : 16);
    node.set_param_max(gd::CPUParticles3D::PARAM_INITIAL_LINEAR_VELOCITY, is_blast ? 14 : 4);
    node.set_param_min(gd::CPUParticles3D::PARAM_INITIAL_LINEAR_VELOCITY, is_blast ? 4 : 1.5);
    node.restart();
}

void Effects::play_sound(const Cue& cue, const Instance& look) {
    const Instance* const sounds = look.get<Instance*>("sounds");
    if (sounds == nullptr) return;
    const auto streams = sounds->get<gd::Array>(cue.kind == Cue::Kind::build ? "build" : "dig");
    if (streams.is_empty()) return;
    if (players_.size() < max_at_once)
        players_.emplace_back(owner_.self<gd::Node>(), [](const gd::AudioStreamPlayer3D&) {});
    const gd::AudioStreamPlayer3D node = players_[played_++ % max_at_once].get();
    if (!node) return;
    node.set_position(gd::narrowed(cue.place));
    node.set_stream(streams.pick_random().as<gd::AudioStream>());
    node.play();
}

}  // namespace karst::godot
