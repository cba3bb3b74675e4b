#include "sandbox/effects/speaker.hpp"

#include <SDL.h>

namespace karst::sandbox {

Speaker::Speaker(Mixer& mixer) {
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
    SDL_AudioSpec spec{};
    spec.freq = sample_rate;
    spec.format = AUDIO_F32SYS;
    spec.channels = 2;
    spec.samples = 1024;
    spec.userdata = &mixer;
    spec.callback = [](void* source, Uint8* out, int bytes) {
        static_cast<Mixer*>(source)->mix(
            {reinterpret_cast<float*>(out), static_cast<std::size_t>(bytes) / sizeof(float)});
    };
    device_ = SDL_OpenAudioDevice(nullptr, 0, &spec, nullptr, 0);
    if (device_ == 0) {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    } else {
        SDL_PauseAudioDevice(device_, 0);
    }
}

Speaker::~Speaker() {
    if (device_ == 0) return;
    SDL_CloseAudioDevice(device_);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

}  // namespace karst::sandbox
