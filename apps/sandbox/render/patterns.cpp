#include "sandbox/render/patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "sandbox/render/tiling_noise.hpp"

namespace karst::sandbox {
namespace {

constexpr float tau = 2 * std::numbers::pi_v<float>;

struct Texel {
    float brightness = 1;
    float warmth = 0;  ///< Towards red above zero, towards blue below.
    float height = 0;  ///< In texels.
};

float ramp(float from, float to, float value) {
    return std::clamp((value - from) / (to - from), 0.0F, 1.0F);
}

Texel plain(float u, float v) {
    const float noise = rough_noise(u, v, 4, 7, 0.6F, 1);
    return {1 + 0.8F * noise, 1.2F * rough_noise(u, v, 3, 6, 0.62F, 20), 8 * noise};
}

/// One short blade in each cell, each leaning its own way.
float blades(float u, float v, int cells, int seed) {
    const Cell cell = nearest_cell(u, v, cells, cells, seed);
    const float aside = (cell.du * (cell.a - 0.5F) + cell.dv * (cell.b - 0.5F)) /
                        (std::abs(cell.a - 0.5F) + std::abs(cell.b - 0.5F) + 0.01F);
    return ramp(0.17F, 0.03F, std::abs(aside)) * ramp(0.9F, 0.2F, cell.distance);
}

Texel grass(float u, float v) {
    const float tufts = rough_noise(u, v, 10, 4, 0.75F, 2);
    const float blade = std::max(blades(u, v, 52, 3), 0.75F * blades(u, v, 70, 4));
    return {0.8F + 0.55F * tufts + 0.6F * blade,
            0.3F * rough_noise(u, v, 6, 4, 0.8F, 5) + 0.3F * blade, 5 * tufts + 0.7F * blade};
}

Texel dirt(float u, float v) {
    const float clods = rough_noise(u, v, 8, 6, 0.7F, 6);
    Texel texel{1 + 0.45F * clods, 0.3F * rough_noise(u, v, 5, 2, 0.6F, 7), 10 * clods};
    for (const int cells : {47, 17}) {
        const Cell cell = nearest_cell(u + 0.01F * clods, v, cells, cells, cells);
        const float radius = cell.a * 0.9F - 0.5F;
        if (cell.distance >= radius) continue;
        const float dome = std::sqrt(radius * radius - cell.distance * cell.distance);
        texel.brightness += (0.1F + cell.b) * ramp(0, 0.2F, dome) * 0.7F;
        texel.warmth -= 0.6F * ramp(0, 0.1F, dome);
        texel.height += dome * 250 / static_cast<float>(cells);
    }
    return texel;
}

Texel stone(float u, float v) {
    const float grain = rough_noise(u, v, 6, 7, 0.66F, 8);
    const float bent_u = u + 0.04F * rough_noise(u, v, 5, 4, 0.55F, 9);
    const float bent_v = v + 0.02F * grain;
    // Wider than high, so that on a wall the slabs lie like beds of rock.
    const Cell slab = nearest_cell(bent_u, bent_v, 3, 7, 10);
    const Cell chip = nearest_cell(bent_u, bent_v, 11, 19, 11);
    const float crack = ramp(0.05F, 0, slab.border) * ramp(-0.15F, 0.25F, grain);
    const auto facet = [](const Cell& cell) {
        return (cell.du * (cell.a - 0.5F) + cell.dv * (cell.b - 0.5F)) *
               ramp(0, 0.12F, cell.border);
    };
    return {(0.85F + 0.2F * slab.a + 0.12F * chip.b + 0.42F * grain) * (1 - 0.55F * crack),
            0.3F * (slab.b - 0.5F) + 0.25F * grain,
            11 * grain + 38 * facet(slab) + 12 * facet(chip) - 2 * crack};
}

Texel gold(float u, float v) {
    const Cell flake = nearest_cell(u, v, 28, 28, 12);
    const float grain = rough_noise(u, v, 12, 4, 0.6F, 13);
    // Each flake leans its own way, so that one or another catches the light.
    const float lean = flake.du * (flake.a - 0.5F) + flake.dv * (flake.b - 0.5F);
    return {0.75F + 0.55F * flake.a * flake.a + 0.4F * grain, 0.3F * (0.5F - flake.a),
            (2 + 18 * lean) * ramp(0, 0.2F, flake.border) + 3 * grain};
}

Texel sand(float u, float v) {
    const float ripple = std::sin(tau * (18 * v + 3 * u + 2 * rough_noise(u, v, 4, 2, 0.5F, 14)));
    const float grain = smooth_noise(u, v, 230, 230, 15);
    return {1 + 0.04F * ripple + 0.25F * grain, 0.15F * smooth_noise(u, v, 5, 5, 16),
            0.9F * ripple + 0.3F * grain};
}

Texel snow(float u, float v) {
    const float drifts = rough_noise(u, v, 4, 6, 0.5F, 17);
    return {1 + 0.06F * drifts + 0.06F * smooth_noise(u, v, 200, 200, 18), 0.05F * drifts,
            16 * drifts};
}

struct Recipe {
    std::string_view name;
    Texel (*texel)(float u, float v);
};

// In the order of Pattern.
constexpr std::array<Recipe, pattern_count> recipes = {{{"plain", plain},
                                                        {"grass", grass},
                                                        {"dirt", dirt},
                                                        {"stone", stone},
                                                        {"gold", gold},
                                                        {"sand", sand},
                                                        {"snow", snow}}};

/// From -1 to 1.
std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(std::clamp(128 + 127.5F * value, 0.0F, 255.0F));
}

}  // namespace

Pattern find_pattern(std::string_view name) {
    for (std::size_t i = 0; i < recipes.size(); ++i) {
        if (recipes[i].name == name) return static_cast<Pattern>(i);
    }
    return Pattern::plain;
}

std::vector<std::uint8_t> paint(Pattern pattern) {
    constexpr int side = pattern_side;
    constexpr float count = side * side;
    std::vector<Texel> texels;
    texels.reserve(std::size_t{side} * side);
    Texel mean{0, 0, 0};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            texels.push_back(recipes[static_cast<std::size_t>(pattern)].texel(
                static_cast<float>(x) / side, static_cast<float>(y) / side));
            mean.brightness += texels.back().brightness / count;
            mean.warmth += texels.back().warmth / count;
        }
    }

    const auto at = [&](int x, int y) {
        return texels[(y + side) % side * side + (x + side) % side];
    };
    std::vector<std::uint8_t> bytes;
    bytes.reserve(texels.size() * 4);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            bytes.push_back(to_byte(at(x, y).brightness / mean.brightness - 1));
            bytes.push_back(to_byte(at(x, y).warmth - mean.warmth));
            bytes.push_back(to_byte((at(x + 1, y).height - at(x - 1, y).height) / 2));
            bytes.push_back(to_byte((at(x, y + 1).height - at(x, y - 1).height) / 2));
        }
    }
    return bytes;
}

}  // namespace karst::sandbox
