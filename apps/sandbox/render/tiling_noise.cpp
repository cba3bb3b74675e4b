#include "sandbox/render/tiling_noise.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace karst::sandbox {
namespace {

int wrap(int cell, int cells) {
    const int rest = cell % cells;
    return rest < 0 ? rest + cells : rest;
}

std::uint32_t scramble(int x, int y, int seed) {
    std::uint32_t bits = static_cast<std::uint32_t>(x + y * 4099 + seed * 1000003) * 0x9E3779B1U;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA77U;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE3DU;
    return bits ^ (bits >> 16);
}

/// One of the four bytes, from 0 to 1.
float share(std::uint32_t bits, int byte) {
    return static_cast<float>((bits >> (8 * byte)) & 255) / 255;
}

float ease(float t) { return t * t * t * (t * (t * 6 - 15) + 10); }

float mix(float a, float b, float t) { return a + (b - a) * t; }

/// A coordinate as its cell and its place within that.
struct Split {
    Split(float coordinate, int cells) {
        const float scaled = coordinate * static_cast<float>(cells);
        const float whole = std::floor(scaled);
        cell = wrap(static_cast<int>(whole), cells);
        next = cell + 1 == cells ? 0 : cell + 1;
        previous = (cell == 0 ? cells : cell) - 1;
        within = scaled - whole;
    }
    int neighbour(int step) const { return step == 0 ? cell : step > 0 ? next : previous; }

    int cell, next, previous;
    float within;
};

}  // namespace

float smooth_noise(float u, float v, int cells_u, int cells_v, int seed) {
    const Split x(u, cells_u);
    const Split y(v, cells_v);
    const auto corner = [&](int i, int j) {
        const std::uint32_t bits = scramble(x.neighbour(i), y.neighbour(j), seed);
        return (share(bits, 0) * 2 - 1) * (x.within - static_cast<float>(i)) +
               (share(bits, 1) * 2 - 1) * (y.within - static_cast<float>(j));
    };
    const float along = ease(x.within);
    return mix(mix(corner(0, 0), corner(1, 0), along), mix(corner(0, 1), corner(1, 1), along),
               ease(y.within));
}

float rough_noise(float u, float v, int cells, int octaves, float gain, int seed) {
    float sum = 0;
    float strength = 1;
    for (int octave = 0; octave < octaves; ++octave) {
        // Shifted, because every octave is zero at the corners of its cells.
        const float shift = 0.137F * static_cast<float>(octave + seed);
        sum += strength *
               smooth_noise(u + shift, v - shift, cells << octave, cells << octave, seed + octave);
        strength *= gain;
    }
    return sum;
}

Cell nearest_cell(float u, float v, int cells_u, int cells_v, int seed) {
    const Split x(u, cells_u);
    const Split y(v, cells_v);
    Cell nearest;
    float first = 9;
    float second = 9;
    for (int j = -1; j <= 1; ++j) {
        for (int i = -1; i <= 1; ++i) {
            const std::uint32_t bits = scramble(x.neighbour(i), y.neighbour(j), seed);
            const float du = x.within - static_cast<float>(i) - share(bits, 0);
            const float dv = y.within - static_cast<float>(j) - share(bits, 1);
            const float squared = du * du + dv * dv;
            second = std::min(second, std::max(first, squared));
            if (squared >= first) continue;
            first = squared;
            nearest = {.du = du, .dv = dv, .a = share(bits, 2), .b = share(bits, 3)};
        }
    }
    nearest.distance = std::sqrt(first);
    nearest.border = std::sqrt(second) - nearest.distance;
    return nearest;
}

}  // namespace karst::sandbox
