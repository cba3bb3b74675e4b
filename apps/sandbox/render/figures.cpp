#include "sandbox/render/figures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>

#include "sandbox/render/view.hpp"

namespace karst::sandbox {
namespace {

constexpr glm::vec4 given_colour{0, 0, 0, 1};
constexpr glm::vec4 dark_colour{0, 0, 0, 0.4F};
constexpr glm::vec4 skin_colour{0.62F, 0.36F, 0.23F, 0};
constexpr glm::vec4 leather_colour{0.05F, 0.03F, 0.02F, 0};
constexpr glm::vec4 wood_colour{0.25F, 0.12F, 0.045F, 0};
constexpr glm::vec4 helmet_colour{0.8F, 0.55F, 0.06F, 0};

/// Joins `rings` of `sides` vertices each, which have just been added.
void join_rings(ModelMesh& mesh, std::uint32_t rings, std::uint32_t sides) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size()) - rings * sides;
    for (std::uint32_t i = 0; i < (rings - 1) * sides; ++i) {
        const std::uint32_t here = first + i;
        const std::uint32_t next = first + i - i % sides + (i + 1) % sides;
        mesh.indices.insert(mesh.indices.end(),
                            {here, here + sides, next, next, here + sides, next + sides});
    }
}

/// A ball whose halves are `stretch` apart along Y.
void add_blob(ModelMesh& mesh, glm::vec3 centre, glm::vec3 size, glm::vec4 paint,
              float stretch = 0) {
    constexpr int sides = 14;
    constexpr int rings = 10;
    for (int ring = 0; ring < rings; ++ring) {
        const float rise = glm::pi<float>() * (static_cast<float>(ring) / (rings - 1) - 0.5F);
        for (int side = 0; side < sides; ++side) {
            const float angle = glm::two_pi<float>() * static_cast<float>(side) / sides;
            const glm::vec3 out(std::cos(angle) * std::cos(rise), std::sin(rise),
                                std::sin(angle) * std::cos(rise));
            const glm::vec3 apart(0, std::copysign(stretch, rise), 0);
            mesh.vertices.push_back(
                {centre + (out * size + apart) / 2.0F, glm::normalize(out / size), paint});
        }
    }
    join_rings(mesh, rings, sides);
}

void add_facet(ModelMesh& mesh, const std::array<glm::vec3, 3>& corners, glm::vec4 paint) {
    const glm::vec3 normal =
        glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    for (const glm::vec3 corner : corners) {
        mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
        mesh.vertices.push_back({corner, normal, paint});
    }
}

void make_box(ModelMesh& mesh) {
    const auto box = TriangleMesh::box();
    const auto corner = [&](std::size_t i) { return to_floats(box->positions[box->indices[i]]); };
    for (std::size_t i = 0; i < box->indices.size(); i += 3)
        add_facet(mesh, {corner(i), corner(i + 1), corner(i + 2)}, given_colour);
}

void make_ball(ModelMesh& mesh) { add_blob(mesh, {}, glm::vec3(1), given_colour); }

void make_chip(ModelMesh& mesh) {
    constexpr std::array<glm::vec3, 5> rim = {{{0.5, 0.05, 0},
                                               {0.2, -0.08, 0.42},
                                               {-0.36, 0.1, 0.3},
                                               {-0.48, -0.05, -0.18},
                                               {0.08, 0, -0.45}}};
    for (std::size_t i = 0; i < rim.size(); ++i) {
        const glm::vec3 next = rim[(i + 1) % rim.size()];
        add_facet(mesh, {next, rim[i], {0.1, 0.36, -0.05}}, given_colour);
        add_facet(mesh, {rim[i], next, {-0.1, -0.3, 0.08}}, given_colour);
    }
    mesh.casts_shadow = false;
}

void make_pick(ModelMesh& mesh) {
    add_blob(mesh, {0, 0.26, 0}, {0.034, 0.03, 0.042}, wood_colour, 0.68F);
    add_blob(mesh, {0, 0.02, 0}, {0.042, 0.02, 0.05}, leather_colour, 0.2F);
    constexpr glm::vec4 steel{0, 0, 0, 0.3F};
    add_blob(mesh, {0, 0.56, 0}, {0.058, 0.02, 0.075}, steel, 0.05F);
    // The head is a bent spindle, with a diamond for its cross section.
    const auto corner = [](int step, int side) {
        constexpr std::array<glm::vec2, 4> diamond = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
        const float along = static_cast<float>(step) / 5;
        const glm::vec2 out = diamond[side % 4] * (1.02F - along * along);
        return glm::vec3(0.022F * out.x, 0.565F + 0.028F * out.y - 0.075F * along * along,
                         0.24F * along);
    };
    for (int step = -5; step < 5; ++step) {
        for (int side = 0; side < 4; ++side) {
            add_facet(mesh, {corner(step, side), corner(step, side + 1), corner(step + 1, side)},
                      steel);
            add_facet(mesh,
                      {corner(step + 1, side), corner(step, side + 1), corner(step + 1, side + 1)},
                      steel);
        }
    }
}

void make_person(ModelMesh& mesh) {
    add_blob(mesh, {0, 1.12, 0}, {0.46, 0.3, 0.32}, given_colour, 0.42F);
    add_blob(mesh, {0, 1.59, 0}, {0.25, 0.28, 0.26}, skin_colour);
    add_blob(mesh, {0, 1.71, 0}, {0.29, 0.19, 0.3}, helmet_colour);
    add_blob(mesh, {0, 1.675, -0.03}, {0.33, 0.03, 0.4}, helmet_colour);
    add_blob(mesh, {0, 1.16, 0.18}, {0.32, 0.16, 0.17}, wood_colour, 0.22F);
    for (const float side : {-1.0F, 1.0F}) {
        add_blob(mesh, {0.1F * side, 0.5, 0}, {0.21, 0.2, 0.23}, dark_colour, 0.66F);
        add_blob(mesh, {0.1F * side, 0.05, -0.04}, {0.19, 0.17, 0.33}, leather_colour);
        add_blob(mesh, {0.27F * side, 1.13, 0}, {0.14, 0.15, 0.15}, given_colour, 0.42F);
        add_blob(mesh, {0.28F * side, 0.82, -0.01}, {0.11, 0.13, 0.12}, skin_colour);
        add_blob(mesh, {0.05F * side, 1.61, -0.116}, glm::vec3(0.032F), leather_colour);
    }
}

void make_creature(ModelMesh& mesh) {
    add_blob(mesh, {0, 0.25, 0}, {0.56, 0.5, 0.64}, given_colour);
    add_blob(mesh, {0, 0.56, -0.1}, {0.38, 0.34, 0.38}, given_colour);
    add_blob(mesh, {0, 0.2, 0.33}, glm::vec3(0.16F), given_colour);
    for (const float side : {-1.0F, 1.0F}) {
        add_blob(mesh, {0.1F * side, 0.8, -0.07}, {0.1, 0.32, 0.07}, given_colour);
        add_blob(mesh, {0.09F * side, 0.6, -0.255}, glm::vec3(0.05F), leather_colour);
    }
}

void make_grenade(ModelMesh& mesh) {
    add_blob(mesh, {}, {0.18, 0.24, 0.18}, given_colour);
    add_blob(mesh, {0, 0.12, 0}, {0.08, 0.1, 0.08}, leather_colour);
}

}  // namespace

std::optional<ModelMesh> make_figure(std::string_view model) {
    using Maker = std::pair<std::string_view, void (*)(ModelMesh&)>;
    constexpr std::array<Maker, 7> makers = {{{"box", make_box},
                                              {"ball", make_ball},
                                              {"chip", make_chip},
                                              {"pick", make_pick},
                                              {"person", make_person},
                                              {"creature", make_creature},
                                              {"grenade", make_grenade}}};
    const auto* const found = std::ranges::find(makers, model, &Maker::first);
    if (found == makers.end()) return std::nullopt;
    ModelMesh mesh;
    found->second(mesh);
    return mesh;
}

}  // namespace karst::sandbox
