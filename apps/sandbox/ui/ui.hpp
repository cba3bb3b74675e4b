#pragma once

#include <span>

#include "sandbox/render/sketch.hpp"
#include "sandbox/window.hpp"

namespace karst::sandbox {

/// Dear ImGui on a window's context. A program has one at a time, which must go before its Window.
class Ui {
public:
    explicit Ui(const Window& window);
    Ui(const Ui&) = delete;
    Ui& operator=(const Ui&) = delete;
    ~Ui();

    /// Between these two, anything may call ImGui. `size` is that of the framebuffer.
    void begin_frame(Extent size);
    /// Draws on the bound framebuffer: the window's, or a canvas.
    void end_frame();

    static void add_labels(std::span<const Sketch::Label> labels, const View& view);

private:
    Extent size_;
    bool is_shown_;
};

}  // namespace karst::sandbox
