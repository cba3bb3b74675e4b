#include "sandbox/render/crosshair.hpp"

#include <algorithm>

#include <epoxy/gl.h>

namespace karst::sandbox {

void draw_crosshair(Extent size) {
    const int unit = std::max(1, size.height / 720);
    const auto bar = [&](int half_width, int half_height) {
        glScissor(size.width / 2 - half_width * unit, size.height / 2 - half_height * unit,
                  2 * half_width * unit, 2 * half_height * unit);
        glClear(GL_COLOR_BUFFER_BIT);
    };
    const auto plus = [&](float grey, int arm, int thickness) {
        glClearColor(grey, grey, grey, 1);
        bar(arm, thickness);
        bar(thickness, arm);
    };
    glEnable(GL_SCISSOR_TEST);
    plus(0.1F, 8, 2);  // The dark rim shows against sky and snow.
    plus(1, 7, 1);
    glDisable(GL_SCISSOR_TEST);
}

}  // namespace karst::sandbox
