#pragma once

#include <algorithm>
#include <array>

namespace karst::detail {

/// One axis of a heightmap.
struct MapAxis {
    struct Place {
        int sample;
        float fraction;
    };

    int samples;
    double metres;

    Place place_of(double from_centre) const {
        const double at = std::clamp(from_centre / metres + 0.5, 0.0, 1.0) * (samples - 1);
        const int sample = std::min(static_cast<int>(at), samples - 2);
        return {sample, static_cast<float>(at - sample)};
    }

    /// The four values around a place. Past the map's edge the last slope goes on.
    template <class Value>
    std::array<float, 4> around(int sample, Value&& value) const {
        const float b = value(sample);
        const float c = value(sample + 1);
        return {sample > 0 ? value(sample - 1) : 2 * b - c, b, c,
                sample + 2 < samples ? value(sample + 2) : 2 * c - b};
    }
};

}  // namespace karst::detail
