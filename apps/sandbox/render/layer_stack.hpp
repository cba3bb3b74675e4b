#pragma once

#include <cstdint>
#include <vector>

#include "sandbox/render/gl_object.hpp"
#include "sandbox/render/quality.hpp"

namespace karst::sandbox {

/// An array texture of square layers, which grows.
class LayerStack {
public:
    static constexpr int max_layers = 256;  ///< What every driver has.

    LayerStack(GLint format, int side, const Quality& quality);

    bool is_full() const { return layers_.size() == max_layers; }
    /// Takes four bytes a texel, and gives the layer's number.
    int add(std::vector<std::uint8_t> texels);
    /// Uploads what is new.
    void bind(int unit);

private:
    GlObject<GlKind::texture> texture_;
    GLint format_;
    int side_;
    std::vector<std::vector<std::uint8_t>> layers_;  // OpenGL 3.3 cannot resize a texture.
    bool is_stale_ = false;
};

}  // namespace karst::sandbox
