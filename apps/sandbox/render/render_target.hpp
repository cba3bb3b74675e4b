#pragma once

#include <cstdint>
#include <vector>

#include "sandbox/render/camera.hpp"
#include "sandbox/render/gl_object.hpp"

namespace karst::sandbox {

struct Picture {
    Extent size;
    std::vector<std::uint8_t> rgb;  ///< The top row first.
};

/// What a frame is drawn on. It need not have the size of the window, and needs no window.
class RenderTarget {
public:
    /// Texture units that are kept for its copies.
    static constexpr int depth_unit = 6, colour_unit = 12;

    /// With `samples` 0, edges are not smoothed.
    RenderTarget(Extent size, int samples);

    Extent size() const { return size_; }
    /// False if the driver has no memory for it.
    bool usable() const;
    void bind() const;
    /// Binds a texture with the depth of all that is drawn so far, one sample a pixel. It is a
    /// copy, so drawing may go on while it is read. Leaves the canvas bound.
    void bind_depth(int unit) const;
    /// The same for its colours.
    void bind_colour(int unit) const;

    /// Stretches the frame over the window.
    void show(Extent window) const;
    Picture read() const;

private:
    void bind_for_reading() const;
    void bind_copy(GLuint framebuffer, GLuint texture, GLbitfield what, int unit) const;

    Extent size_;
    int samples_;
    GlObject<GlKind::framebuffer> drawn_, resolved_, depth_copy_, colour_copy_;
    GlObject<GlKind::texture> depth_texture_, colour_texture_;
    GlObject<GlKind::renderbuffer> colour_, depth_, resolved_colour_;
};

/// Makes `texture` the colour or the depth of the bound framebuffer, and leaves it bound.
void attach_texture(GLuint texture, GLenum attachment, Extent size);

}  // namespace karst::sandbox
