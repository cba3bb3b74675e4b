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

// As in smoke.glsl.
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

template <class Value>
void set_member(const Program& program, const char* array, int index, const char* member,
                const Value& value) {
    program.set(fmt::format("{}[{}].{}", array, index, member).c_str(), value);
}

/// If there are too many in view, the newest.
void set_holes(const Program& program, std::span<const SmokeHole> holes, const View& view) {
    int count = 0;
    for (auto hole = holes.rbegin(); hole != holes.rend() && count < int{holes_a_pass}; ++hole) {
        const auto& [from, to, radius] = hole->shape;
        const double end_radius = hole->end_radius.value_or(radius);
        if (!view.sees(sphere_around(from, to, std::max(radius, end_radius)))) continue;
        set_member(program, "holes", count, "from", to_floats(from - view.origin));
        set_member(program, "holes", count, "to", to_floats(to - view.origin));
        set_member(program, "holes", count, "radius", radius);
        set_member(program, "holes", count++, "end_radius", end_radius);
    }
    program.set("hole_count", count);
}

}  // namespace

Result<GpuSmoke> GpuSmoke::create(const Quality& quality) {
    auto march = Program::compile("smoke", embedded::smoke_glsl,
                                  {embedded::air_glsl, embedded::scene_depth_glsl});
    if (!march) return march.error();
    auto blend = Program::compile("smoke blending", embedded::smoke_blend_glsl,
                                  {embedded::scene_depth_glsl});
    if (!blend) return blend.error();
    return GpuSmoke(quality, std::move(*march), std::move(*blend));
}

GpuSmoke::GpuSmoke(const Quality& quality, Program march, Program blend)
    : quality_(quality), march_(std::move(march)), blend_(std::move(blend)) {
    glActiveTexture(GL_TEXTURE0 + billows_unit);
    glBindTexture(GL_TEXTURE_3D, billows_.name());
    upload_billows();
}

void GpuSmoke::draw(const SmokeFrame& frame, const View& view, const RenderTarget& canvas) {
    atlas_.bind(grids_unit);
    atlas_.follow(frame.clouds);
    std::vector<const CloudFrame*> seen;
    for (const CloudFrame& one : frame.clouds) {
        if (one.cloud.voxels > 0 && atlas_.corner(one.cloud.id) &&
            view.sees(sphere_around(one.grid.bounds.min, one.grid.bounds.max)))
            seen.push_back(&one);
    }
    if (seen.empty()) return;
    std::ranges::stable_sort(seen, std::greater{}, [&](const CloudFrame* one) {
        return length(one->cloud.position - view.camera.eye);
    });

    canvas.bind_depth(RenderTarget::depth_unit);
    begin_marching(canvas.size());
    glActiveTexture(GL_TEXTURE0 + billows_unit);
    glBindTexture(GL_TEXTURE_3D, billows_.name());
    set_depth(march_, view);
    set_rays(march_, view);
    set_holes(march_, frame.holes, view);
    march_.set("grids", grids_unit);
    march_.set("billows", billows_unit);
    march_.set("steps", quality_.smoke_steps);
    march_.set("drift", glm::vec3(glm::fract(glm::dvec3(0.008, 0.03, 0.005) * frame.time)));
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(no_vertices_.name());
    // The farthest first, and the last pass a full one.
    for (std::span<const CloudFrame* const> left = seen; !left.empty();) {
        const std::size_t count = (left.size() - 1) % clouds_a_pass + 1;
        set_clouds(left.first(count), view);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        left = left.subspan(count);
    }

    canvas.bind();
    blend_.use();
    set_depth(blend_, view);
    blend_.set("marched", marched_unit);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEnable(GL_DEPTH_TEST);
}

void GpuSmoke::begin_marching(Extent canvas) {
    const int coarseness = quality_.smoke_coarseness;
    const Extent size{(canvas.width - 1) / coarseness + 1, (canvas.height - 1) / coarseness + 1};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glActiveTexture(GL_TEXTURE0 + marched_unit);
    glBindTexture(GL_TEXTURE_2D, marched_.name());
    if (std::exchange(marched_size_, size) != size)
        attach_texture(marched_.name(), GL_COLOR_ATTACHMENT0, size);
    glViewport(0, 0, size.width, size.height);
    constexpr std::array<float, 4> nothing = {};
    glClearBufferfv(GL_COLOR, 0, nothing.data());
}

void GpuSmoke::set_depth(const Program& program, const View& view) const {
    program.set("scene_depth", RenderTarget::depth_unit);
    program.set("near_plane", view.nearest);
    program.set("far_plane", view.distance);
    program.set("coarseness", quality_.smoke_coarseness);
}

void GpuSmoke::set_clouds(std::span<const CloudFrame* const> clouds, const View& view) const {
    int count = 0;
    for (const CloudFrame* one : clouds) {
        const auto set = [&](const char* member, const auto& value) {
            set_member(march_, "clouds", count, member, value);
        };
        const SmokeDef& def = one->cloud.smoke;
        set("low", to_floats(one->grid.bounds.min - view.origin));
        set("high", to_floats(one->grid.bounds.max - view.origin));
        set("source", to_floats(one->cloud.position - view.origin));
        set("in_atlas", glm::vec3(atlas_.corner(one->cloud.id).value_or(glm::ivec3(0))));
        set("colour",
            glm::pow(glm::vec3(def.colour[0], def.colour[1], def.colour[2]), glm::vec3(2.2F)));
        set("voxel", def.voxel_size);
        set("opacity", def.opacity);
        ++count;
    }
    march_.set("cloud_count", count);
}

}  // namespace karst::sandbox
