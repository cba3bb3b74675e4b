#include "sandbox/render/gpu_smoke.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <random>

#include "sandbox/embedded.hpp"

namespace karst::sandbox {
namespace {

// As in smoke_density.glsl.
constexpr std::size_t clouds_a_pass = 16, holes_a_pass = 24;
// After those of the ground.
constexpr int grids_unit = 7, billows_unit = 8, marched_unit = 9;

/// The distance to the nearest of some scattered points, in a cube that repeats.
void upload_billows() {
    constexpr int side = 32;
    std::minstd_rand random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same in every picture.
    std::array<glm::vec3, 64> points = {};
    for (int i = 0; i < 64; ++i) {
        const glm::vec3 within{random() % 100, random() % 100, random() % 100};
        points[i] = (glm::vec3(glm::ivec3(i % 4, i / 4 % 4, i / 16)) + within / 100.0F) / 4.0F;
    }
    std::vector<std::uint8_t> texels(std::size_t{side} * side * side);
    for (int i = 0; i < std::ssize(texels); ++i) {
        const glm::vec3 at =
            glm::vec3(glm::ivec3(i % side, i / side % side, i / side / side)) / float{side};
        float nearest = 1;
        for (const glm::vec3& point : points) {
            const glm::vec3 apart = glm::min(glm::abs(at - point), 1.0F - glm::abs(at - point));
            nearest = std::min(nearest, glm::dot(apart, apart));
        }
        texels[i] = static_cast<std::uint8_t>(255 * std::min(std::sqrt(nearest) * 4, 1.0F));
    }
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, side, side, side, 0, GL_RED, GL_UNSIGNED_BYTE,
                 texels.data());
    filter_volume(GL_REPEAT);
}

Sphere sphere_around(WorldPos a, WorldPos b, double margin = 0) {
    return {a + (b - a) * 0.5, length(b - a) / 2 + margin};
}

Sphere sphere_around(const CloudFrame& one) {
    return sphere_around(one.grid.bounds.min, one.grid.bounds.max);
}

/// Keeps drawing to the pixels in which the clouds may show, and a few more for their blur.
void scissor_around(std::span<const CloudFrame* const> clouds, const View& view, Extent size,
                    int blur) {
    glm::vec2 low(1), high(-1);
    for (const CloudFrame* one : clouds) {
        const auto& [least, most] = one->grid.bounds;
        for (int i = 0; i < 8; ++i) {
            const WorldPos corner{(i & 1) != 0 ? most.x : least.x, (i & 2) != 0 ? most.y : least.y,
                                  (i & 4) != 0 ? most.z : least.z};
            const glm::vec4 clip = view.to_clip * glm::vec4(to_floats(corner - view.origin), 1);
            if (clip.w < view.nearest) return;
            low = glm::min(low, glm::vec2(clip) / clip.w);
            high = glm::max(high, glm::vec2(clip) / clip.w);
        }
    }
    const auto pixel = [&](glm::vec2 at) {
        return glm::ivec2(glm::clamp(at * 0.5F + 0.5F, 0.0F, 1.0F) *
                          glm::vec2(size.width, size.height));
    };
    const glm::ivec2 first = pixel(low) - blur, last = glm::max(first, pixel(high) + blur);
    glScissor(first.x, first.y, last.x - first.x, last.y - first.y);
    glEnable(GL_SCISSOR_TEST);
}

template <class Value>
void set_member(const Program& program, const char* array, int index, const char* member,
                const Value& value) {
    program.set(fmt::format("{}[{}].{}", array, index, member).c_str(), value);
}

/// If there are too many that count, the newest.
void set_holes(const Program& program, std::span<const SmokeHole> holes, WorldPos origin,
               const std::function<bool(const Sphere&)>& counts) {
    int count = 0;
    for (auto hole = holes.rbegin(); hole != holes.rend() && count < int{holes_a_pass}; ++hole) {
        const auto& [from, to, radius] = hole->shape;
        const double end_radius = hole->end_radius.value_or(radius);
        if (!counts(sphere_around(from, to, std::max(radius, end_radius)))) continue;
        set_member(program, "holes", count, "from", to_floats(from - origin));
        set_member(program, "holes", count, "to", to_floats(to - origin));
        set_member(program, "holes", count, "radius", radius);
        set_member(program, "holes", count++, "end_radius", end_radius);
    }
    program.set("hole_count", count);
}

}  // namespace

Result<GpuSmoke> GpuSmoke::create(const Quality& quality) {
    auto march = Program::compile("smoke", embedded::smoke_glsl,
                                  {quality.defines(), embedded::air_glsl,
                                   embedded::scene_depth_glsl, embedded::smoke_density_glsl});
    if (!march) return march.error();
    auto blend = Program::compile("smoke blending", embedded::smoke_blend_glsl,
                                  {quality.defines(), embedded::scene_depth_glsl});
    if (!blend) return blend.error();
    return GpuSmoke(quality, std::move(*march), std::move(*blend));
}

GpuSmoke::GpuSmoke(const Quality& quality, Program march, Program blend)
    : quality_(quality), march_(std::move(march)), blend_(std::move(blend)) {
    glActiveTexture(GL_TEXTURE0 + billows_unit);
    glBindTexture(GL_TEXTURE_3D, billows_.name());
    upload_billows();
}

std::vector<const CloudFrame*> GpuSmoke::clouds_where(
    const SmokeFrame& frame, const std::function<bool(const Sphere&)>& counts) const {
    std::vector<const CloudFrame*> found;
    for (const CloudFrame& one : frame.clouds) {
        if (one.cloud.voxels > 0 && atlas_.corner(one.cloud.id) && counts(sphere_around(one)))
            found.push_back(&one);
    }
    return found;
}

void GpuSmoke::cast(const SmokeFrame& frame, const Pass& lit, SmokeShadow& shadow) {
    atlas_.bind(grids_unit);
    atlas_.follow(frame.clouds);
    const auto is_covered = [&](const Sphere& bounds) { return shadow.covers(bounds); };
    const std::vector<const CloudFrame*> casting = clouds_where(frame, is_covered);
    if (casting.empty()) return;
    const Program& program = lit.use(Shader::smoke_shadow, "");
    set_density(program, frame);
    set_holes(program, frame.holes, lit.origin, is_covered);
    glBindVertexArray(no_vertices_.name());
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
    for (const CloudFrame* const& one : casting) {
        set_clouds(program, {&one, 1}, lit.origin);
        shadow.draw(program, sphere_around(*one));
    }
    glDisable(GL_BLEND);
}

void GpuSmoke::draw(const SmokeFrame& frame, const View& view, const RenderTarget& canvas) {
    const auto is_seen = [&](const Sphere& bounds) { return view.sees(bounds); };
    std::vector<const CloudFrame*> seen = clouds_where(frame, is_seen);
    if (seen.empty()) return;
    std::ranges::stable_sort(seen, std::greater{}, [&](const CloudFrame* one) {
        return length(one->cloud.position - view.camera.eye);
    });

    canvas.bind_depth(RenderTarget::depth_unit);
    begin_marching(canvas.size());
    set_density(march_, frame);
    set_depth(march_, view);
    set_rays(march_, view);
    set_holes(march_, frame.holes, view.origin, is_seen);
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(no_vertices_.name());
    scissor_around(seen, view, marched_size_, 2);
    // The farthest first, and the last pass a full one.
    for (std::span<const CloudFrame* const> left = seen; !left.empty();) {
        const std::size_t count = (left.size() - 1) % clouds_a_pass + 1;
        set_clouds(march_, left.first(count), view.origin);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        left = left.subspan(count);
    }

    canvas.bind();
    blend_.use();
    set_depth(blend_, view);
    blend_.set("marched", marched_unit);
    scissor_around(seen, view, canvas.size(), 2 * quality_.smoke_coarseness);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
}

void GpuSmoke::begin_marching(Extent canvas) {
    const int coarseness = quality_.smoke_coarseness;
    const Extent size{(canvas.width - 1) / coarseness + 1, (canvas.height - 1) / coarseness + 1};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glActiveTexture(GL_TEXTURE0 + marched_unit);
    glBindTexture(GL_TEXTURE_2D, marched_.name());
    if (std::exchange(marched_size_, size) != size) {
        attach_texture(marched_.name(), GL_COLOR_ATTACHMENT0, size);
        for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
            glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
        for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
            glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
    }
    glViewport(0, 0, size.width, size.height);
    constexpr std::array<float, 4> nothing = {};
    glClearBufferfv(GL_COLOR, 0, nothing.data());
}

void GpuSmoke::set_density(const Program& program, const SmokeFrame& frame) const {
    atlas_.bind(grids_unit);
    glActiveTexture(GL_TEXTURE0 + billows_unit);
    glBindTexture(GL_TEXTURE_3D, billows_.name());
    program.set("grids", grids_unit);
    program.set("billows", billows_unit);
    program.set("steps", quality_.smoke_steps);
    program.set("drift", glm::vec3(glm::fract(glm::dvec3(0.008, 0.03, 0.005) * frame.time)));
}

void GpuSmoke::set_depth(const Program& program, const View& view) const {
    program.set("scene_depth", RenderTarget::depth_unit);
    program.set("near_plane", view.nearest);
    program.set("far_plane", view.distance);
    program.set("coarseness", quality_.smoke_coarseness);
}

void GpuSmoke::set_clouds(const Program& program, std::span<const CloudFrame* const> clouds,
                          WorldPos origin) const {
    int count = 0;
    for (const CloudFrame* one : clouds) {
        const auto set = [&](const char* member, const auto& value) {
            set_member(program, "clouds", count, member, value);
        };
        const SmokeDef& def = one->cloud.smoke;
        set("low", to_floats(one->grid.bounds.min - origin));
        set("high", to_floats(one->grid.bounds.max - origin));
        set("source", to_floats(one->cloud.position - origin));
        set("in_atlas", glm::vec3(atlas_.corner(one->cloud.id).value_or(glm::ivec3(0))));
        set("colour",
            glm::pow(glm::vec3(def.colour[0], def.colour[1], def.colour[2]), glm::vec3(2.2F)));
        set("voxel", def.voxel_size);
        set("opacity", def.opacity);
        ++count;
    }
    program.set("cloud_count", count);
}

}  // namespace karst::sandbox
