#include "sandbox/frame.hpp"

#include <algorithm>

namespace karst::sandbox {

const RenderTarget& Frame::canvas(const Quality& quality) const {
    Extent size = window.size();
    if (size.height > quality.max_rows)
        size = {std::max(1, size.width * quality.max_rows / size.height), quality.max_rows};
    if (!kept_canvas || kept_canvas->size() != size) kept_canvas.emplace(size, quality.samples);
    return *kept_canvas;
}

void Frame::show() const {
    if (kept_canvas) kept_canvas->show(window.size());
}

}  // namespace karst::sandbox
