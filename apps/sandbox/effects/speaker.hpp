#pragma once

#include <cstdint>

#include "sandbox/effects/mixer.hpp"

namespace karst::sandbox {

/// Plays a mixer, which must outlive it, on the default sound device. With none it is silent.
class Speaker {
public:
    explicit Speaker(Mixer& mixer);
    Speaker(const Speaker&) = delete;
    Speaker& operator=(const Speaker&) = delete;
    ~Speaker();

private:
    std::uint32_t device_ = 0;
};

}  // namespace karst::sandbox
