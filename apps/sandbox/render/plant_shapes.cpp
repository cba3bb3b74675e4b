#include "sandbox/render/plant_shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include <glm/geometric.hpp>

namespace karst::sandbox {
namespace {

using glm::vec3;
using glm::vec4;

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
constexpr float golden_angle = 2.4F;
constexpr vec3 up{0, 1, 0};
constexpr vec4 bark{0.075, 0.05, 0.032, 0};
constexpr vec4 stalk{0.08, 0.15, 0.03, 0};

/// The type's colour, so much brighter or darker.
vec4 tint(float brightness) { return {0, 0, 0, brightness}; }
vec3 around(float angle) { return {std::cos(angle), 0, std::sin(angle)}; }

class Modeller {
public:
    explicit Modeller(int thinning)
        : thinning_(thinning), growth_(std::sqrt(static_cast<float>(thinning))) {}

    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(random_() % 4096) / 4096;
    }

    /// It is lit as the ground under it is, or a meadow would glitter.
    void blade(vec3 foot, vec3 tip, float width, vec4 low, vec4 high) {
        const vec3 aside = around(between(0, full_turn)) * (width / 2);
        if (is_kept())
            triangle({foot - aside * growth_, up, low}, {foot + aside * growth_, up, low},
                     {tip, up, high});
    }

    void leaf(vec3 centre, vec3 normal, float size, vec4 paint) {
        size *= std::sqrt(growth_);
        const vec3 along = any_direction() * size;
        const vec3 aside =
            glm::normalize(glm::cross(along, normal + any_direction())) * (size * 0.7F);
        if (!is_kept()) return;
        triangle({centre + along, normal, paint}, {centre - along * 0.6F + aside, normal, paint},
                 {centre - along * 0.6F - aside, normal, paint});
    }

    /// A drooping spray of needles, ridged along its middle.
    void bough(vec3 root, vec3 out, float reach) {
        const vec3 aside = glm::cross(out, up);
        const vec3 tip = root + (out - up * between(0.3F, 0.6F)) * reach;
        const vec4 paint = tint(between(1, 1.6F));
        if (!is_kept()) return;
        for (const float side : {-1.0F, 1.0F}) {
            const vec3 normal = glm::normalize(out + up * 0.8F + aside * (0.5F * side));
            const vec3 edge =
                root + (out * 0.6F - up * 0.48F + aside * (0.22F * side * growth_)) * reach;
            triangle({root, normal, tint(0.6F)}, {edge, normal, paint * 0.8F},
                     {tip, normal, paint});
        }
    }

    void cone(vec3 from, float radius, vec3 to, float top, int sides, vec4 low, vec4 high) {
        const std::size_t first = shape.vertices.size();
        const float rise = (radius - top) / glm::distance(from, to);
        for (int i = 0; i < sides; ++i) {
            const vec3 out = around(full_turn * static_cast<float>(i) / static_cast<float>(sides));
            const vec3 normal = glm::normalize(out + up * rise);
            shape.vertices.push_back({from + out * radius, normal, low});
            shape.vertices.push_back({to + out * top, normal, high});
            const int next = (i + 1) % sides;
            join(first, {2 * i, 2 * i + 1, 2 * next});
            if (top > 0) join(first, {2 * next, 2 * i + 1, 2 * next + 1});
        }
    }

    /// A lumpy ball of flat faces.
    void rock(vec3 centre, vec3 radii) {
        const std::array corners = lumpy_corners(radii, 0.3F);
        for (const auto [a, b, c] : ball_faces) {
            const vec3 normal =
                glm::normalize(glm::cross(corners[b] - corners[a], corners[c] - corners[a]));
            const vec4 paint = tint(between(0.85F, 1.1F));
            triangle({centre + corners[a], normal, paint}, {centre + corners[b], normal, paint},
                     {centre + corners[c], normal, paint});
        }
    }

    /// A dark core, and leaves that break its outline.
    void crown(vec3 centre, vec3 radii, int leaves, float leaf_size) {
        const std::size_t first = shape.vertices.size();
        for (const vec3 corner : lumpy_corners(radii * 0.95F, 0.15F)) {
            const vec3 normal = glm::normalize(corner);
            shape.vertices.push_back({centre + corner, normal, tint(0.7F + 0.25F * normal.y)});
        }
        for (const std::array<int, 3>& face : ball_faces) join(first, face);
        for (int i = 0; i < leaves; ++i) {
            const vec3 out = any_direction();
            leaf(centre + out * radii * between(0.85F, 1.1F), glm::normalize(out + up * 0.5F),
                 leaf_size, tint(between(0.75F, 1.35F) + 0.25F * out.y));
        }
    }

    ModelMesh shape;

private:
    /// Of an icosahedron.
    static constexpr std::array<std::array<int, 3>, 20> ball_faces = {
        {{0, 11, 5},  {0, 5, 1},  {0, 1, 7},  {0, 7, 10}, {0, 10, 11}, {1, 5, 9}, {5, 11, 4},
         {11, 10, 2}, {10, 7, 6}, {7, 1, 8},  {3, 9, 4},  {3, 4, 2},   {3, 2, 6}, {3, 6, 8},
         {3, 8, 9},   {4, 9, 5},  {2, 4, 11}, {6, 2, 10}, {8, 6, 7},   {9, 8, 1}}};

    std::array<vec3, 12> lumpy_corners(vec3 radii, float lumpiness) {
        std::array<vec3, 12> corners{};
        for (int i = 0; i < 12; ++i) {
            vec3& corner = corners[i];
            corner[i / 4] = i % 2 == 0 ? -1.0F : 1.0F;
            corner[(i / 4 + 1) % 3] = std::numbers::phi_v<float> * (i % 4 < 2 ? 1.0F : -1.0F);
            corner = (glm::normalize(corner) + any_direction() * lumpiness) * radii;
        }
        return corners;
    }

    vec3 any_direction() {
        const float height = between(-1, 1);
        return around(between(0, full_turn)) * std::sqrt(1 - height * height) + up * height;
    }

    void join(std::size_t first, const std::array<int, 3>& corners) {
        for (const int corner : corners)
            shape.indices.push_back(static_cast<std::uint32_t>(first + corner));
    }

    void triangle(const ModelMesh::Vertex& a, const ModelMesh::Vertex& b,
                  const ModelMesh::Vertex& c) {
        join(shape.vertices.size(), {0, 1, 2});
        shape.vertices.insert(shape.vertices.end(), {a, b, c});
    }

    /// All are drawn from the same random numbers, so a thinned plant has the shape of a whole one.
    bool is_kept() { return count_++ % thinning_ == 0; }

    std::minstd_rand random_;
    int thinning_, count_ = 0;
    float growth_;
};

void grass(Modeller& model) {
    model.shape.casts_shadow = false;
    for (int i = 0; i < 13; ++i) {
        const float angle = golden_angle * static_cast<float>(i);
        const vec3 foot = around(angle) * model.between(0.02F, 0.24F);
        const vec3 tip =
            foot + around(angle) * model.between(0, 0.16F) + up * model.between(0.18F, 0.42F);
        model.blade(foot - up * 0.05F, tip, 0.045F, tint(0.55F), tint(model.between(1.2F, 1.9F)));
    }
}

void flower(Modeller& model) {
    model.shape.casts_shadow = false;
    for (const float angle : {0.0F, 2.0F, 4.4F}) {
        const vec3 head =
            around(angle) * model.between(0.08F, 0.2F) + up * model.between(0.3F, 0.45F);
        model.blade(around(angle) * 0.05F, head, 0.025F, stalk, stalk);
        for (int petal = 0; petal < 3; ++petal) model.leaf(head, up, 0.042F, tint(1));
    }
}

void bush(Modeller& model) {
    model.crown({0, 0.5, 0}, {0.6, 0.55, 0.6}, 60, 0.1F);
    model.crown({0.5, 0.28, 0.2}, {0.45, 0.4, 0.45}, 35, 0.1F);
    model.crown({-0.35, 0.25, -0.35}, {0.45, 0.38, 0.45}, 35, 0.1F);
}

void tree(Modeller& model) {
    constexpr vec3 fork{0.1, 2.2, 0};
    model.cone({0, -0.3, 0}, 0.3F, fork, 0.17F, 6, bark, bark);
    model.crown({0, 5.1, 0}, {1.6, 1.4, 1.6}, 110, 0.22F);
    for (int i = 0; i < 6; ++i) {
        const vec3 centre =
            around(golden_angle * static_cast<float>(i)) * model.between(1.1F, 1.8F) +
            up * model.between(3, 4.5F);
        if (i < 3) model.cone(fork, 0.14F, centre, 0.06F, 4, bark, bark);
        model.crown(centre, vec3(1.2, 0.95, 1.2) * model.between(0.8F, 1.1F), 60, 0.22F);
    }
}

void pine(Modeller& model) {
    model.cone({0, -0.3, 0}, 0.22F, up * 3.0F, 0.12F, 5, bark, bark);
    model.cone(up * 2.0F, 1.15F, up * 9.2F, 0, 10, tint(0.55F), tint(0.9F));
    constexpr int boughs = 110;
    for (int i = 0; i < boughs; ++i) {
        const float share = static_cast<float>(i) / boughs;
        const float height = 1 - std::sqrt(1 - share);  // Most are low, where the tree is wide.
        model.bough(up * (2.3F + 7.2F * height), around(golden_angle * static_cast<float>(i)),
                    (2.1F - 1.95F * height) * model.between(0.7F, 1.1F));
    }
}

void stone(Modeller& model) {
    model.rock({0, 0.08, 0}, {0.5, 0.32, 0.4});
    model.rock({0.45, 0, 0.3}, {0.2, 0.15, 0.18});
}

}  // namespace

ModelMesh make_plant_shape(std::string_view model, int thinning) {
    using Recipe = std::pair<std::string_view, void (*)(Modeller&)>;
    constexpr std::array<Recipe, 5> recipes = {
        {{"grass", grass}, {"flower", flower}, {"tree", tree}, {"pine", pine}, {"stone", stone}}};
    const auto* const found = std::ranges::find(recipes, model, &Recipe::first);
    Modeller modeller(thinning);
    (found != recipes.end() ? found->second : bush)(modeller);
    return std::move(modeller.shape);
}

}  // namespace karst::sandbox
