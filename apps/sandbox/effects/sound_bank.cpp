#include "sandbox/effects/sound_bank.hpp"

#include <algorithm>

#include "sandbox/effects/synthesized_sounds.hpp"
#include "sandbox/effects/wav_file.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

bool is_made_sound(std::string_view name) {
    return std::ranges::count(made_sound_names(), name) > 0;
}

}  // namespace

Sound SoundBank::pick(Cue::Kind kind, const MaterialDef& material) {
    std::vector<Sound> sounds = choices(kind, material);
    Sound& last = last_[sounds.front()];
    std::erase(sounds, last);
    if (!sounds.empty()) last = sounds[dice_.below(sounds.size())];
    return last;
}

std::vector<Sound> SoundBank::choices(Cue::Kind kind, const MaterialDef& material) {
    using Names = std::vector<std::string>;
    const auto of_kind = [&](const Sounds& sounds) {
        return kind == Cue::Kind::build ? sounds.build : sounds.dig;
    };
    const auto if_made = [](const std::string& name) {
        return is_made_sound(name) ? Names{name} : Names{};
    };
    const std::vector<Names> lists =
        kind == Cue::Kind::blast ? std::vector{def_.blast_sounds, Names{"blast"}}
                                 : std::vector{of_kind(material.sounds), if_made(material.name),
                                               of_kind(def_.fallback_sounds),
                                               if_made(material.look.texture), Names{"plain"}};
    std::vector<Sound> sounds;
    for (const Names& names : lists) {
        if (sounds.empty()) sounds = takes_of(names, kind);
    }
    return sounds;
}

std::vector<Sound> SoundBank::takes_of(std::span<const std::string> names, Cue::Kind kind) {
    std::vector<Sound> sounds;
    for (const std::string& name : names) {
        // A file is the same for every kind.
        const auto [entry, is_new] =
            takes_.try_emplace({name, is_made_sound(name) ? kind : Cue::Kind::dig});
        if (is_new) entry->second = load(name, kind);
        sounds.insert(sounds.end(), entry->second.begin(), entry->second.end());
    }
    return sounds;
}

std::vector<Sound> SoundBank::load(const std::string& name, Cue::Kind kind) {
    if (is_made_sound(name)) return make_sounds(name, kind);
    if (!lower_case(name).ends_with(".wav")) {
        log_ << "warning: the sound " << in_quotes(name) << " is no .wav file, and not built in; "
             << suggest(name, made_sound_names()) << '\n';
        return {};
    }
    Result<Samples> samples = read_wav(folder_ / portable_path(name));
    if (samples) return {std::make_shared<const Samples>(*std::move(samples))};
    log_ << "warning: " << samples.error().message << '\n';
    return {};
}

}  // namespace karst::sandbox
