#include "ground/skin_checks.hpp"

#include <algorithm>
#include <cmath>
#include <karst/shapes.hpp>

#include "core/checks.hpp"

namespace karst::detail {
namespace {

bool has_finite_parts(const Skin::Vertex& vertex) {
    const auto& [position, uv, colour] = vertex;
    return std::ranges::all_of(std::array{position.x, position.y, position.z, uv.x, uv.y},
                               [](float part) { return std::isfinite(part); });
}

void check_finish(const Finish& finish, Checks& checks) {
    constexpr double max_image_bytes = 1 << 28;
    checks.range("the length of a finish's name", static_cast<double>(finish.name.size()), 0, 255,
                 "bytes");
    for (const double part : finish.colour) checks.range("a part of a finish's colour", part, 0, 1);
    if (!finish.image) return;
    checks.range("the size of a finish's image", static_cast<double>(finish.image->size()), 1,
                 max_image_bytes, "bytes");
}

}  // namespace

Result<> check(const Skin& skin) {
    const auto count = [](const auto& list) { return static_cast<double>(list.size()); };
    constexpr double max_corners = 3.0 * TriangleMesh::max_triangles;
    Checks checks;
    checks.range("the number of vertices", count(skin.vertices), 1, max_corners)
        .range("the number of indices", count(skin.indices), 3, max_corners)
        .range("the number of finishes", count(skin.finishes), 1, Skin::max_finishes)
        .that(skin.indices.size() == 3 * skin.triangle_finishes.size(),
              "there are " + std::to_string(skin.indices.size()) + " indices and " +
                  std::to_string(skin.triangle_finishes.size()) +
                  " triangle_finishes; each triangle needs three and one");
    if (checks.failed()) return checks.error();
    checks.range("an index", std::ranges::max(skin.indices), 0, count(skin.vertices) - 1)
        .range("a triangle's finish", std::ranges::max(skin.triangle_finishes), 0,
               count(skin.finishes) - 1)
        .that(std::ranges::all_of(skin.vertices, has_finite_parts),
              "the position and the uv of every vertex must be finite");
    for (const Finish& finish : skin.finishes) check_finish(finish, checks);
    return checks.result();
}

}  // namespace karst::detail
