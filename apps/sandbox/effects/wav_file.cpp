#include "sandbox/effects/wav_file.hpp"

#include <algorithm>
#include <cmath>

#include <SDL.h>
#include <fmt/core.h>

#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

constexpr std::uintmax_t max_wav_mebibytes = 64;
constexpr std::size_t max_wav_seconds = 60;

/// Empty if SDL refuses.
Samples convert_samples(const void* data, std::size_t bytes, SDL_AudioFormat format, int rate) {
    const std::unique_ptr<SDL_AudioStream, decltype(&SDL_FreeAudioStream)> stream(
        SDL_NewAudioStream(format, 1, rate, AUDIO_F32SYS, 1, sample_rate), SDL_FreeAudioStream);
    if (!stream || SDL_AudioStreamPut(stream.get(), data, static_cast<int>(bytes)) != 0) return {};
    SDL_AudioStreamFlush(stream.get());
    const int ready = SDL_AudioStreamAvailable(stream.get());
    Samples samples(static_cast<std::size_t>(ready) / sizeof(float));
    if (ready > 0) SDL_AudioStreamGet(stream.get(), samples.data(), ready);
    return samples;
}

}  // namespace

Result<Samples> read_wav(const std::filesystem::path& file) {
    const auto refuse = [&](ErrorCode code, std::string_view reason) {
        return Error{code,
                     fmt::format("cannot read the sound {}: {}", printable_path(file), reason)};
    };
    std::error_code problem;
    if (!is_regular_file(file, problem))
        return refuse(ErrorCode::not_found, "there is no such file");
    if (file_size(file, problem) > max_wav_mebibytes << 20)
        return refuse(ErrorCode::too_large, fmt::format("it is over {} MiB", max_wav_mebibytes));

    SDL_AudioSpec spec{};
    Uint8* data = nullptr;
    Uint32 bytes = 0;
    if (SDL_LoadWAV(file.string().c_str(), &spec, &data, &bytes) == nullptr)
        return refuse(ErrorCode::corrupt_data, SDL_GetError());
    const std::unique_ptr<Uint8, decltype(&SDL_FreeWAV)> owner(data, SDL_FreeWAV);
    if (spec.freq < 1000 || spec.freq > 768'000) {
        return refuse(ErrorCode::corrupt_data,
                      fmt::format("its rate is {} Hz; it must be from 1 to 768 kHz", spec.freq));
    }

    // SDL mixes down at most eight channels, so here it only turns the samples into floats.
    const Samples all = convert_samples(data, bytes, spec.format, sample_rate);
    Samples mono(all.size() / spec.channels);
    if (mono.size() > max_wav_seconds * static_cast<std::size_t>(spec.freq))
        return refuse(ErrorCode::too_large, fmt::format("it is over {} s long", max_wav_seconds));
    for (std::size_t i = 0; i < mono.size() * spec.channels; ++i) {
        if (std::isfinite(all[i]))
            mono[i / spec.channels] += std::clamp(all[i], -1.0F, 1.0F) / float(spec.channels);
    }
    if (mono.empty()) return refuse(ErrorCode::corrupt_data, "it has no samples");

    // SDL's resampler drops up to a few thousand samples from the end, so those are silence.
    const std::size_t count = mono.size() * sample_rate / static_cast<std::size_t>(spec.freq);
    mono.resize(mono.size() + 8192);
    mono = convert_samples(mono.data(), mono.size() * sizeof(float), AUDIO_F32SYS, spec.freq);
    if (mono.empty()) return refuse(ErrorCode::corrupt_data, SDL_GetError());
    mono.resize(count);
    return mono;
}

}  // namespace karst::sandbox
