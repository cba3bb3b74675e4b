#pragma once

#include "sandbox/render/camera.hpp"

namespace karst::sandbox {

/// Marks the middle of the framebuffer that is being drawn, whose size is `size`.
void draw_crosshair(Extent size);

}  // namespace karst::sandbox
