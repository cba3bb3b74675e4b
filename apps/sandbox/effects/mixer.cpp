#include "sandbox/effects/mixer.hpp"

#include <algorithm>
#include <cmath>

namespace karst::sandbox {
namespace {

/// Leaves a quiet sample as it is, and bends a loud one towards 1.
float soften(float sample) {
    constexpr float knee = 0.7F;
    const float over = std::abs(sample) - knee;
    if (over <= 0) return sample;
    return std::copysign(knee + (1 - knee) * std::tanh(over / (1 - knee)), sample);
}

}  // namespace

Gains hear(const Camera& listener, WorldPos place, double reach) {
    const Vec3 offset = place - listener.eye;
    const double distance = length(offset);
    const double gain = reach / std::max(distance, reach);
    // The far ear still hears some, and what is at the head is on neither side.
    const double side = 0.85 * dot(offset, listener.right()) / std::max(distance, 1.0);
    return {gain * std::sqrt((1 - side) / 2), gain * std::sqrt((1 + side) / 2)};
}

void Mixer::play(Sound sound, Gains gains, double speed) {
    const std::scoped_lock lock(mutex_);
    // Here and not in `mix`, so that the device's thread frees no memory.
    std::erase_if(voices_, [](const Voice& voice) { return voice.is_over(); });
    if (voices_.size() == max_voices) voices_.erase(voices_.begin());
    voices_.push_back({std::move(sound), gains, speed});
}

void Mixer::mix(std::span<float> out) {
    std::ranges::fill(out, 0.0F);
    const std::scoped_lock lock(mutex_);
    for (Voice& voice : voices_) {
        const Samples& samples = *voice.sound;
        for (std::size_t i = 0; i + 1 < out.size() && !voice.is_over(); i += 2) {
            const auto whole = static_cast<std::size_t>(voice.at);
            const double sample = std::lerp(samples[whole], samples[whole + 1],
                                            voice.at - static_cast<double>(whole));
            out[i] += static_cast<float>(sample * voice.gains.left);
            out[i + 1] += static_cast<float>(sample * voice.gains.right);
            voice.at += voice.speed;
        }
    }
    std::ranges::transform(out, out.begin(), soften);
}

}  // namespace karst::sandbox
