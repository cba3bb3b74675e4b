#pragma once

#include <cstdint>

#include "sandbox/effects/mixer.hpp"

namespace karst::sandbox {

/// Plays a mixer, which must outlive it, on the default sound device. With none it is silent.
class AudioOutput {
public:
    explicit AudioOutput(Mixer& mixer);
    AudioOutput(const AudioOutput&) = delete;
    AudioOutput& operator=(const AudioOutput&) = delete;
    ~AudioOutput();

private:
    std::uint32_t device_ = 0;
};

}  // namespace karst::sandbox
