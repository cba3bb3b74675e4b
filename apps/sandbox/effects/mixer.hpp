#pragma once

#include <mutex>
#include <span>

#include "sandbox/effects/sound.hpp"
#include "sandbox/render/camera.hpp"

namespace karst::sandbox {

struct Gains {
    double left = 0, right = 0;
};

/// How loud something at `place` is in each ear. Within `reach` metres it is at its loudest.
Gains hear(const Camera& listener, WorldPos place, double reach);

/// Adds up the sounds that are playing. One thread may play while another mixes.
class Mixer {
public:
    static constexpr std::size_t max_voices = 24;

    /// `speed` changes its pitch too. Past `max_voices` the oldest stops.
    void play(Sound sound, Gains gains, double speed = 1);
    /// Writes the next samples, left and right by turns, each from -1 to 1.
    void mix(std::span<float> out);

private:
    struct Voice {
        Sound sound;
        Gains gains;
        double speed = 1, at = 0;

        bool is_over() const { return at + 1 >= static_cast<double>(sound->size()); }
    };

    std::mutex mutex_;
    std::vector<Voice> voices_;
};

}  // namespace karst::sandbox
