#include "sandbox/render/layer_stack.hpp"

#include <utility>

namespace karst::sandbox {

LayerStack::LayerStack(GLint format, int side, const Quality& quality)
    : format_(format), side_(side) {
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture_.name());
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER,
                    quality.is_plain ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    if (quality.anisotropic && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
}

int LayerStack::add(std::vector<std::uint8_t> texels) {
    layers_.push_back(std::move(texels));
    is_stale_ = true;
    return static_cast<int>(layers_.size()) - 1;
}

void LayerStack::bind(int unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture_.name());
    if (!std::exchange(is_stale_, false)) return;
    const auto count = static_cast<GLsizei>(layers_.size());
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, format_, side_, side_, count, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 nullptr);
    for (int layer = 0; layer < count; ++layer) {
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, layer, side_, side_, 1, GL_RGBA,
                        GL_UNSIGNED_BYTE, layers_[layer].data());
    }
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
}

}  // namespace karst::sandbox
