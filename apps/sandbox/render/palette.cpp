#include "sandbox/render/palette.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <karst/import.hpp>

#include "sandbox/render/patterns.hpp"

namespace karst::sandbox {
namespace {

constexpr int image_side = 1024;

bool names_a_file(const std::string& name) { return std::filesystem::path(name).has_extension(); }

/// Between texels of an image that repeats.
glm::vec4 sample_image(const Image& image, glm::vec2 place) {
    const glm::ivec2 size(image.columns, image.rows);
    const glm::vec2 at = place * glm::vec2(size) - 0.5F;
    const glm::ivec2 first(glm::floor(at));
    const auto texel = [&](int right, int down) {
        const glm::ivec2 wrapped = (first + glm::ivec2(right, down) + size) % size;
        const auto [r, g, b, a] = image.texels[wrapped.y * size.x + wrapped.x];
        return glm::vec4(r, g, b, a);
    };
    const glm::vec2 past = glm::fract(at);
    return glm::mix(glm::mix(texel(0, 0), texel(1, 0), past.x),
                    glm::mix(texel(0, 1), texel(1, 1), past.x), past.y);
}

/// The bottom row comes first, so that the image stands upright on a wall.
std::vector<std::uint8_t> resampled(const Image& image, int side) {
    const int taps = std::clamp(std::max(image.columns, image.rows) / side, 1, 4);
    std::vector<std::uint8_t> bytes;
    bytes.reserve(std::size_t{4} * side * side);
    for (int texel = 0; texel < side * side; ++texel) {
        const glm::ivec2 corner = glm::ivec2(texel % side, side - 1 - texel / side) * taps;
        glm::vec4 sum{};
        for (int tap = 0; tap < taps * taps; ++tap) {
            const glm::vec2 at(corner + glm::ivec2(tap % taps, tap / taps));
            sum += sample_image(image, (at + 0.5F) / static_cast<float>(side * taps));
        }
        sum = glm::round(sum / static_cast<float>(taps * taps));
        for (int i = 0; i < 4; ++i) bytes.push_back(static_cast<std::uint8_t>(sum[i]));
    }
    return bytes;
}

/// Gives a normal map the slopes of a pattern.
std::vector<std::uint8_t> with_slopes(std::vector<std::uint8_t> normals) {
    for (std::size_t i = 0; i < normals.size(); i += 4) {
        const double out = std::max(normals[i + 2] - 127.5, 1.0);
        for (std::size_t axis = 0; axis < 2; ++axis) {
            const double slope = (128 - normals[i + axis]) / out;
            normals[i + 2 + axis] =
                static_cast<std::uint8_t>(std::clamp(128 + 127.5 * slope, 0.0, 255.0));
        }
    }
    return normals;
}

}  // namespace

Palette::Palette(Assets& assets, const Quality& quality)
    : assets_(assets),
      patterns_(GL_RGBA8, pattern_side, quality),
      images_(GL_SRGB8_ALPHA8, image_side, quality) {
    pattern_layer("plain", "");  // The shaders take their soft noise from layer 0.
}

LayerLook Palette::resolve(const Look& look) {
    const Pattern pattern = find_pattern(look.texture);
    const std::optional<int> image =
        names_a_file(look.texture) ? image_layer(look.texture) : std::nullopt;
    std::string tone = pattern == Pattern::plain ? "plain" : look.texture;
    if (image) tone.clear();
    LayerLook layer{
        .colour = image ? to_tint(look.colour) : to_linear(look.colour),
        .pattern = static_cast<float>(pattern_layer(tone, look.normal_texture)),
        // A whole number of repeats in the period, or there would be seams between pieces.
        .tiling = static_cast<float>(std::max(std::round(look.tiling * pattern_period), 1.0) /
                                     pattern_period),
        .roughness = static_cast<float>(look.roughness),
        .metal = static_cast<float>(look.metal)};
    if (image) layer.image = static_cast<float>(*image);
    if (pattern == Pattern::stone) layer.image = LayerLook::rock;
    if (pattern == Pattern::gold && look.metal == Look{}.metal &&
        look.roughness == Look{}.roughness) {
        layer.metal = 0.85F;
        layer.roughness = 0.42F;
    }
    return layer;
}

void Palette::bind() {
    patterns_.bind(patterns_unit);
    images_.bind(images_unit);
}

int Palette::pattern_layer(const std::string& tone, const std::string& relief) {
    const auto [entry, is_new] = pattern_layers_.try_emplace({tone, relief}, 0);
    if (!is_new || patterns_.is_full()) return entry->second;
    std::vector<std::uint8_t> texels =
        tone.empty() ? std::vector<std::uint8_t>(std::size_t{4} * pattern_side * pattern_side, 128)
                     : paint(find_pattern(tone));
    if (!relief.empty()) {
        const std::vector<std::uint8_t> slopes = names_a_file(relief)
                                                     ? with_slopes(read(relief, pattern_side))
                                                     : paint(find_pattern(relief));
        for (std::size_t i = 2; i < slopes.size(); i += 4) std::copy_n(&slopes[i], 2, &texels[i]);
    }
    entry->second = patterns_.add(std::move(texels));
    return entry->second;
}

std::optional<int> Palette::image_layer(const std::string& file) {
    const auto [entry, is_new] = image_layers_.try_emplace(file);
    if (!is_new || images_.is_full()) return entry->second;
    std::vector<std::uint8_t> texels = read(file, image_side);
    if (!texels.empty()) entry->second = images_.add(std::move(texels));
    return entry->second;
}

std::vector<std::uint8_t> Palette::read(const std::string& file, int side) {
    const Result<Image> image = read_image(assets_.folder / file);
    if (image) return resampled(*image, side);
    assets_.warnings.push_back(image.error().message);
    return {};
}

}  // namespace karst::sandbox
