#include "sandbox/render/gpu_water.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sandbox/render/vertex_layout.hpp"

namespace karst::sandbox {
namespace {

/// As in water.glsl: the metres and the seconds after which all ripples repeat.
constexpr double ripple_period = 480, time_period = 600;

struct WaterVertex {
    Float3 position, normal, flow;
    float depth = 0;
};

/// Gives a program what the canvas shows so far.
void set_scene(const Program& program, const View& view, const RenderTarget& canvas, double time) {
    canvas.bind_depth(RenderTarget::depth_unit);
    canvas.bind_colour(RenderTarget::colour_unit);
    program.set("scene_depth", RenderTarget::depth_unit);
    program.set("scene_colour", RenderTarget::colour_unit);
    program.set("near_plane", view.nearest);
    program.set("far_plane", view.distance);
    program.set("time", std::fmod(time, time_period));
    const auto [x, y, z] = view.origin;
    program.set("ripple_origin", glm::vec3(glm::mod(glm::dvec3(x, y, z), ripple_period)));
    set_rays(program, view);
}

}  // namespace

void GpuWater::apply(const WaterBatch& batch) {
    for (const WaterPieceId& id : batch.removed) pieces_.erase(id);
    for (const WaterPiece& piece : batch.pieces) fill(pieces_[piece.id], piece);
}

void GpuWater::fill(Shown& shown, const WaterPiece& piece) {
    std::vector<WaterVertex> vertices(piece.positions.size());
    glm::vec3 low(std::numeric_limits<float>::max()), high = -low;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        vertices[i] = {piece.positions[i], piece.normals[i], piece.flows[i], piece.depths[i]};
        const auto [x, y, z] = piece.positions[i];
        low = glm::min(low, {x, y, z});
        high = glm::max(high, {x, y, z});
    }
    const glm::vec3 middle = (low + high) / 2.0F;
    shown.position = piece.transform.position;
    shown.bounds = {shown.position + Vec3{middle.x, middle.y, middle.z},
                    glm::distance(middle, high)};
    shown.index_count = static_cast<GLsizei>(piece.indices.size());
    glBindVertexArray(shown.vertex_array.name());
    upload<WaterVertex>(GL_ARRAY_BUFFER, shown.vertices.name(), vertices);
    upload<std::uint32_t>(GL_ELEMENT_ARRAY_BUFFER, shown.indices.name(), piece.indices);
    describe<WaterVertex>(0, 3, GL_FLOAT, offsetof(WaterVertex, position));
    describe<WaterVertex>(1, 3, GL_FLOAT, offsetof(WaterVertex, normal));
    describe<WaterVertex>(2, 3, GL_FLOAT, offsetof(WaterVertex, flow));
    describe<WaterVertex>(3, 1, GL_FLOAT, offsetof(WaterVertex, depth));
}

void GpuWater::draw(const Pass& lit, const View& view, const RenderTarget& canvas, double time,
                    bool is_eye_wet) const {
    std::vector<const Shown*> seen;
    for (const auto& [id, shown] : pieces_) {
        if (view.sees(shown.bounds)) seen.push_back(&shown);
    }
    glDisable(GL_CULL_FACE);
    if (!seen.empty()) {
        const Program& surface = lit.use(Shader::water, is_eye_wet ? "#define FROM_BELOW\n" : "");
        set_scene(surface, view, canvas, time);
        for (const Shown* shown : seen) {
            surface.set("offset", to_floats(shown->position - view.origin));
            glBindVertexArray(shown->vertex_array.name());
            glDrawElements(GL_TRIANGLES, shown->index_count, GL_UNSIGNED_INT, nullptr);
        }
    }
    if (is_eye_wet) {
        set_scene(lit.use(Shader::water, "#define MURK\n"), view, canvas, time);
        glDisable(GL_DEPTH_TEST);
        glBindVertexArray(no_vertices_.name());
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glEnable(GL_DEPTH_TEST);
    }
    glEnable(GL_CULL_FACE);
}

}  // namespace karst::sandbox
