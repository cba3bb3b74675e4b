#include "sandbox/render/palette.hpp"

#include <cmath>

namespace karst::sandbox {
namespace {

// The inverse of what `develop` does in the shaders.
double to_linear(double srgb) { return std::pow(srgb, 2.2); }

}  // namespace

Palette::Palette(bool anisotropic) {
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture_.name());
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, pattern_side, pattern_side, pattern_count, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (anisotropic && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    }
    load(Pattern::plain);
}

glm::vec4 Palette::resolve(const Look& look) {
    const Pattern pattern = find_pattern(look.texture);
    load(pattern);
    return {to_linear(look.colour[0]), to_linear(look.colour[1]), to_linear(look.colour[2]),
            static_cast<int>(pattern)};
}

void Palette::bind(int unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture_.name());
}

void Palette::load(Pattern pattern) {
    const int layer = static_cast<int>(pattern);
    if (loaded_[layer]) return;
    loaded_[layer] = true;
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture_.name());
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, layer, pattern_side, pattern_side, 1, GL_RGBA,
                    GL_UNSIGNED_BYTE, paint(pattern).data());
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
}

}  // namespace karst::sandbox
