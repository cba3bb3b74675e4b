#pragma once

#include <string_view>

#include <karst/events.hpp>

#include "sandbox/effects/sound.hpp"

namespace karst::sandbox {

std::vector<std::string_view> made_sound_names();
/// Several takes of a built-in sound, or none if there is no such name. As a build it is duller.
std::vector<Sound> make_sounds(std::string_view name, Cue::Kind kind);

}  // namespace karst::sandbox
