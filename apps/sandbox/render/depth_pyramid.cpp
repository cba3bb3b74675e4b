#include "sandbox/render/depth_pyramid.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <limits>
#include <utility>

namespace karst::sandbox {
namespace {

constexpr int square_pixels = 8;  // As in pyramid.glsl.
constexpr int pyramid_unit = 11;

Extent shrunk(Extent size, int by) {
    return {(size.width + by - 1) / by, (size.height + by - 1) / by};
}

}  // namespace

float DepthPyramid::Level::at(int x, int y) const {
    return furthest[std::min(y, size.height - 1) * size.width + std::min(x, size.width - 1)];
}

void DepthPyramid::capture(Shaders& shaders, const View& view, const RenderTarget& canvas) {
    const Extent size = shrunk(canvas.size(), square_pixels);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, download_.name());
    if (std::exchange(pixels_, canvas.size()) != canvas.size()) {
        glBufferData(GL_PIXEL_PACK_BUFFER, GLsizeiptr{4} * size.width * size.height, nullptr,
                     GL_STREAM_READ);
        glActiveTexture(GL_TEXTURE0 + pyramid_unit);
        glBindTexture(GL_TEXTURE_2D, texture_.name());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, size.width, size.height, 0, GL_RED, GL_FLOAT,
                     nullptr);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(),
                               0);
    }
    canvas.bind_depth(pyramid_unit);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glViewport(0, 0, size.width, size.height);
    const Program& program = shaders.use(Shader::pyramid);
    program.set("scene_depth", pyramid_unit);
    program.set("near_plane", view.nearest);
    program.set("far_plane", view.distance);
    glBindVertexArray(no_vertices_.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, size.width, size.height, GL_RED, GL_FLOAT, nullptr);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    canvas.bind();
    captured_ = view;
}

void DepthPyramid::build() {
    view_ = std::exchange(captured_, std::nullopt);
    levels_.clear();
    if (!view_) return;
    const auto add_level = [&](Extent size) -> Level& {
        return levels_.emplace_back(
            Level{size, std::vector<float>(static_cast<std::size_t>(size.width) * size.height)});
    };
    const std::span base(add_level(shrunk(pixels_, square_pixels)).furthest);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, download_.name());
    glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, static_cast<GLsizeiptr>(base.size_bytes()),
                       base.data());
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    while (levels_.back().furthest.size() > 1) {
        Level& coarse = add_level(shrunk(levels_.back().size, 2));
        const Level& fine = levels_[levels_.size() - 2];
        for (int i = 0; i < std::ssize(coarse.furthest); ++i) {
            const int x = i % coarse.size.width * 2;
            const int y = i / coarse.size.width * 2;
            coarse.furthest[i] = std::max(
                {fine.at(x, y), fine.at(x + 1, y), fine.at(x, y + 1), fine.at(x + 1, y + 1)});
        }
    }
}

bool DepthPyramid::hides(const Box& box) const {
    if (!view_) return false;
    glm::dvec3 low(std::numeric_limits<double>::max());
    glm::dvec3 high = -low;
    for (int corner = 0; corner < 8; ++corner) {
        const auto side = [&](int bit) { return (corner & bit) != 0 ? 0.5 : -0.5; };
        const Vec3 offset =
            box.centre - view_->camera.eye +
            box.rotation * Vec3{box.size.x * side(1), box.size.y * side(2), box.size.z * side(4)};
        const double depth = dot(offset, view_->forward);
        if (depth < view_->nearest) return false;
        const glm::dvec3 at(dot(offset, view_->right) / (depth * view_->half_width),
                            dot(offset, view_->up) / (depth * view_->half_height), depth);
        low = glm::min(low, at);
        high = glm::max(high, at);
    }
    if (std::max(low.x, low.y) > 1 || std::min(high.x, high.y) < -1) return false;

    const auto square = [&](glm::dvec2 at) {
        const glm::dvec2 last_pixel(pixels_.width - 1, pixels_.height - 1);
        return glm::ivec2(glm::clamp(at / 2.0 + 0.5, 0.0, 1.0) * last_pixel) / square_pixels;
    };
    glm::ivec2 first = square(low);
    glm::ivec2 last = square(high);
    auto level = levels_.begin();
    for (; std::max(last.x - first.x, last.y - first.y) > 5; ++level) {
        first /= 2;
        last /= 2;
    }
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            if (level->at(x, y) >= low.z) return false;
        }
    }
    return true;
}

}  // namespace karst::sandbox
