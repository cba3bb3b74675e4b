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
class Canvas {
public:
    /// With `samples` 0, edges are not smoothed.
    Canvas(Extent size, int samples);

    Extent size() const { return size_; }
    /// False if the driver has no memory for it.
    bool usable() const;
    void bind() const;

    /// Stretches the frame over the window.
    void show(Extent window) const;
    Picture read() const;

private:
    void bind_for_reading() const;

    Extent size_;
    int samples_;
    GlObject<GlKind::framebuffer> drawn_, resolved_;
    GlObject<GlKind::renderbuffer> colour_, depth_, resolved_colour_;
};

}  // namespace karst::sandbox
