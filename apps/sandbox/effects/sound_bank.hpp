#pragma once

#include <filesystem>
#include <map>
#include <ostream>

#include <karst/scene.hpp>

#include "sandbox/effects/random.hpp"
#include "sandbox/effects/sound.hpp"

namespace karst::sandbox {

/// Chooses the sound for a cue. Each is made or read when it is first wanted.
class SoundBank {
public:
    /// A name that gives no sound is told to `log`, once.
    SoundBank(EffectsDef def, std::filesystem::path folder, std::ostream& log)
        : def_(std::move(def)), folder_(std::move(folder)), log_(log) {}

    /// Never null, and where there is a choice, never the same twice running.
    Sound pick(Cue::Kind kind, const MaterialDef& material);

private:
    std::vector<Sound> choices(Cue::Kind kind, const MaterialDef& material);
    std::vector<Sound> takes_of(std::span<const std::string> names, Cue::Kind kind);
    std::vector<Sound> load(const std::string& name, Cue::Kind kind);

    EffectsDef def_;
    std::filesystem::path folder_;
    std::ostream& log_;
    std::map<std::pair<std::string, Cue::Kind>, std::vector<Sound>> takes_;
    std::map<Sound, Sound> last_;  ///< By the first of the choices.
    Random dice_{1};
};

}  // namespace karst::sandbox
