#include "sandbox/effects/audio_output.hpp"

#include <SDL.h>

namespace karst::sandbox {
namespace {

void ignore_alsa(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                 const char* /*format*/, ...) {}

/// While it lives, ALSA does not fill the terminal with its search for a card.
class QuietAlsa {
public:
    QuietAlsa() { set_handler(ignore_alsa); }
    ~QuietAlsa() { set_handler(nullptr); }

private:
    void set_handler(decltype(&ignore_alsa) handler) const {
        if (!library_) return;
        void* const set = SDL_LoadFunction(library_.get(), "snd_lib_error_set_handler");
        if (set != nullptr) reinterpret_cast<int (*)(decltype(handler))>(set)(handler);
    }

    std::unique_ptr<void, decltype(&SDL_UnloadObject)> library_{SDL_LoadObject("libasound.so.2"),
                                                                SDL_UnloadObject};
};

}  // namespace

AudioOutput::AudioOutput(Mixer& mixer) {
    const QuietAlsa quiet;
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

AudioOutput::~AudioOutput() {
    if (device_ == 0) return;
    SDL_CloseAudioDevice(device_);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

}  // namespace karst::sandbox
