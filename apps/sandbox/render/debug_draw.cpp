#include "sandbox/render/debug_draw.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "sandbox/embedded.hpp"
#include "sandbox/render/vertex_layout.hpp"

namespace karst::sandbox {
namespace {

struct SketchVertex {
    glm::vec3 position;
    glm::vec4 colour;
};

/// Anticlockwise from outside.
std::array<WorldPos, 4> side_corners(const Bounds& box, int side) {
    const int axis = side / 2;
    const int out = side % 2 << axis;
    const int u = 1 << (axis + 2 - side % 2) % 3;
    const int v = 1 << (axis + 1 + side % 2) % 3;
    const auto corner = [&](int bits) {
        return WorldPos{(bits & 1) != 0 ? box.max.x : box.min.x,
                        (bits & 2) != 0 ? box.max.y : box.min.y,
                        (bits & 4) != 0 ? box.max.z : box.min.z};
    };
    return {corner(out), corner(out | u), corner(out | u | v), corner(out | v)};
}

/// The farthest first, since they are seen through each other.
template <std::size_t Corners>
void draw_strokes(GLenum mode, std::vector<DebugDraw::Stroke<Corners>> strokes, GLuint buffer,
                  const View& view) {
    std::ranges::stable_sort(strokes, std::greater{}, [&](const auto& stroke) {
        const Vec3 twice =
            (stroke.corners.front() - view.camera.eye) + (stroke.corners.back() - view.camera.eye);
        return dot(twice, twice);
    });
    std::vector<SketchVertex> vertices;
    vertices.reserve(strokes.size() * Corners);
    for (const auto& [corners, colour] : strokes) {
        for (const WorldPos& at : corners)
            vertices.push_back({to_floats(at - view.origin), colour});
    }
    upload<SketchVertex>(GL_ARRAY_BUFFER, buffer, vertices);
    describe<SketchVertex>(0, 3, GL_FLOAT, offsetof(SketchVertex, position));
    describe<SketchVertex>(1, 4, GL_FLOAT, offsetof(SketchVertex, colour));
    glDrawArrays(mode, 0, static_cast<GLsizei>(vertices.size()));
}

}  // namespace

glm::vec3 heat_colour(float coolness) {
    return glm::clamp(1.5F - glm::abs(3.2F * coolness - glm::vec3(0.3F, 1.5F, 2.8F)), 0.0F, 1.0F);
}

void DebugDraw::outline_side(const Bounds& box, int side, glm::vec4 colour) {
    const std::array<WorldPos, 4> at = side_corners(box, side);
    for (std::size_t i = 0; i < 4; ++i) lines.push_back({{at[i], at[(i + 1) % 4]}, colour});
}

void DebugDraw::fill_side(const Bounds& box, int side, glm::vec4 colour) {
    constexpr std::array<float, 6> shades = {0.8F, 0.6F, 0.45F, 1, 0.55F, 0.72F};
    colour = {glm::vec3(colour) * shades[side], colour.a};
    const std::array<WorldPos, 4> at = side_corners(box, side);
    triangles.push_back({{at[0], at[1], at[2]}, colour});
    triangles.push_back({{at[2], at[3], at[0]}, colour});
}

Result<GpuDebugDraw> GpuDebugDraw::create() {
    auto program = Program::compile("sketch", embedded::sketch_glsl);
    if (!program) return program.error();
    return GpuDebugDraw(std::move(*program));
}

void GpuDebugDraw::draw(const DebugDraw& sketch, const View& view) const {
    if (sketch.lines.empty() && sketch.triangles.empty()) return;
    program_.use();
    program_.set("to_clip", view.to_clip);
    glBindVertexArray(layout_.name());
    glDepthMask(GL_FALSE);
    draw_strokes(GL_TRIANGLES, sketch.triangles, vertices_.name(), view);
    draw_strokes(GL_LINES, sketch.lines, vertices_.name(), view);
    glDepthMask(GL_TRUE);
}

}  // namespace karst::sandbox
