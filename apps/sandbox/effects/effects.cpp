#include "sandbox/effects/effects.hpp"

#include <iostream>

#include "sandbox/effects/audio_output.hpp"
#include "sandbox/effects/chips.hpp"
#include "sandbox/effects/sound_bank.hpp"
#include "sandbox/effects/tool_animation.hpp"
#include "sandbox/render/draw_list.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

std::string find_model(const std::string& name, const std::filesystem::path& folder) {
    const std::filesystem::path file = portable_path(name);
    std::error_code ignored;
    return file.has_extension() ? absolute(folder / file, ignored).string() : name;
}

/// The cues of edits, and one like them for each creak of overloaded rock and each hard landing.
std::vector<Cue> cues_to_show(const Events& events) {
    constexpr double slowest_landing = 3, heavy_blow = 1e5;  // m/s and N s.
    std::vector<Cue> cues = events.cues;
    for (const StressEvent& it : events.stress) {
        if (it.kind == StressEvent::Kind::warning)
            cues.push_back(
                {Cue::Kind::dig, it.author, it.volume, it.place, {.y = -1}, it.material});
    }
    for (const Impact& it : events.impacts) {
        if (it.speed < slowest_landing || it.is_cosmetic) continue;
        const Cue::Kind kind = it.impulse > heavy_blow ? Cue::Kind::blast : Cue::Kind::dig;
        cues.push_back({kind, {}, it.body, it.place, it.normal, it.material});
    }
    return cues;
}

}  // namespace

struct Effects::Parts {
    Parts(const EffectsDef& def, std::filesystem::path folder)
        : chip_model(find_model(def.chip_model, folder)),
          tool_model(find_model(def.tool_model, folder)),
          loudness(def.volume),
          chips(def),
          sounds(def, std::move(folder), std::cerr) {
        if (loudness > 0) speaker.emplace(mixer);
    }

    void sound(const Cue& cue, const MaterialDef& material, const Camera& camera) {
        constexpr double faintest = 0.01;
        const Gains heard = hear(camera, cue.place, cue.kind == Cue::Kind::blast ? 20 : 4);
        if (!speaker || heard.left + heard.right < faintest) return;
        mixer.play(sounds.pick(cue.kind, material), {heard.left * loudness, heard.right * loudness},
                   dice.between(0.94, 1.06));
    }

    void show_cues(const World& world, const Camera& camera) {
        constexpr double chip_distance = 100;
        // An edit of many shapes has a cue for each, and would be as many times as loud.
        int sounds_left = 4;
        for (const Cue& cue : cues_to_show(world.events())) {
            const std::optional<Volume> volume = world.volume(cue.volume);
            const MaterialDef material = volume ? volume->material(cue.material) : MaterialDef{};
            if (sounds_left-- > 0) sound(cue, material, camera);
            if (!cue.material || length(cue.place - camera.eye) > chip_distance) continue;
            const bool is_coloured = volume && volume->def().object && volume->def().object->colour;
            chips.scatter(cue, is_coloured ? *volume->def().object->colour : material.look.colour);
        }
    }

    std::string chip_model, tool_model;
    double loudness;
    Chips chips;
    ToolAnimation swing;
    SoundBank sounds;
    Random dice{3};
    Mixer mixer;
    std::optional<AudioOutput> speaker;
};

Effects::Effects(const EffectsDef& def, std::filesystem::path folder)
    : parts_(std::make_unique<Parts>(def, std::move(folder))) {}
Effects::Effects(Effects&& other) noexcept = default;
Effects& Effects::operator=(Effects&& other) noexcept = default;
Effects::~Effects() = default;

void Effects::update(const World& world, const Camera& camera, double seconds, bool shows_tool,
                     std::vector<Prop>& props) {
    parts_->chips.update(world, seconds);
    parts_->show_cues(world, camera);
    for (const Chip& chip : parts_->chips.all()) {
        props.push_back(
            {parts_->chip_model, chip.transform, Vec3{1, 1, 1} * chip.size(), chip.colour});
    }
    parts_->swing.update(seconds);
    if (shows_tool && !parts_->tool_model.empty()) {
        props.push_back({.model = parts_->tool_model,
                         .transform = parts_->swing.place(camera),
                         .is_held = true});
    }
}

void Effects::swing() { parts_->swing.begin(); }

}  // namespace karst::sandbox
