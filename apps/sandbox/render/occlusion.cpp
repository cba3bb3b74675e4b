#include "sandbox/render/occlusion.hpp"

#include <array>
#include <cmath>

#include "sandbox/render/vertex_layout.hpp"

namespace karst::sandbox {

Occlusion::Occlusion(Shaders& shaders) : shaders_(shaders) {
    const auto cube = TriangleMesh::box();
    std::vector<glm::vec3> corners;
    corners.reserve(cube->indices.size());
    for (const std::uint32_t index : cube->indices)
        corners.push_back(to_floats(cube->positions[index]));
    corner_count_ = static_cast<GLsizei>(corners.size());
    glBindVertexArray(cube_.name());
    upload<glm::vec3>(GL_ARRAY_BUFFER, corners_.name(), corners);
    describe<glm::vec3>(0, 3, GL_FLOAT, 0);
}

void Occlusion::begin_frame(const View& view, bool is_on) {
    view_ = is_on ? std::optional(view) : std::nullopt;
    pyramid_.build();
    boxes_.clear();
    tested_ = 0;
}

Occlusion::Doubt Occlusion::doubt(Box box) {
    if (!view_ || !pyramid_.hides(box)) return std::nullopt;
    // Larger by more than the rounding of a corner to the pixels' grid, and of its depth to 24
    // bits.
    const double range = length(box.centre - view_->camera.eye) + length(box.size);
    const double margin = range * (0.002 + range / (view_->nearest * (1 << 21)));
    box.size = box.size + Vec3{2, 2, 2} * margin;
    // From inside, a box's sides may be hidden while what it holds is not.
    const Vec3 eye = Transform{box.centre, box.rotation}.to_local(view_->camera.eye);
    const Vec3 reach = box.size / 2 + Vec3{4, 4, 4} * view_->nearest;
    if (std::abs(eye.x) < reach.x && std::abs(eye.y) < reach.y && std::abs(eye.z) < reach.z)
        return std::nullopt;
    boxes_.push_back(box);
    return boxes_.size() - 1;
}

void Occlusion::test() {
    if (!view_ || tested_ == boxes_.size()) return;
    if (queries_.size() < boxes_.size()) queries_.resize(boxes_.size());
    auto pass = depth_pass(shaders_, view_->origin, view_->to_clip);
    const Program& program = pass.use(Shader::depth, "");
    const GLint offset = program.location("offset");
    const GLint turn = program.location("turn");
    glBindVertexArray(cube_.name());
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    for (; tested_ < boxes_.size(); ++tested_) {
        const auto& [centre, size, rotation] = boxes_[tested_];
        const glm::vec3 middle = to_floats(centre - view_->origin);
        const std::array axes = {to_floats(rotation * Vec3{.x = size.x}),
                                 to_floats(rotation * Vec3{.y = size.y}),
                                 to_floats(rotation * Vec3{.z = size.z})};
        glUniform3fv(offset, 1, &middle.x);
        glUniformMatrix3fv(turn, 1, GL_FALSE, &axes.front().x);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, queries_[tested_].name());
        glDrawArrays(GL_TRIANGLES, 0, corner_count_);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
    }
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void Occlusion::unless_hidden(Doubt doubt, const std::function<void()>& draw) const {
    if (doubt) glBeginConditionalRender(queries_[*doubt].name(), GL_QUERY_WAIT);
    draw();
    if (doubt) glEndConditionalRender();
}

bool Occlusion::was_hidden(Doubt doubt) const {
    GLuint is_seen = GL_TRUE;
    if (doubt) glGetQueryObjectuiv(queries_[*doubt].name(), GL_QUERY_RESULT, &is_seen);
    return is_seen == GL_FALSE;
}

void Occlusion::end_frame(const RenderTarget& canvas) {
    if (view_) pyramid_.capture(shaders_, *view_, canvas);
}

}  // namespace karst::sandbox
