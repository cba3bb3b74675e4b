#include "triangle_tree.hpp"

#include <bit>
#include <numeric>

namespace karst::bullet {
namespace {

/// Halves the triangles again and again, each time across their longest side.
void sort_by_place(std::span<std::uint32_t> order, std::span<const btVector3> middles) {
    if (order.size() <= 8) return;
    Extent all{middles[order[0]], middles[order[0]]};
    for (const std::uint32_t triangle : order) all.include(middles[triangle]);
    const int axis = (all.max - all.min).maxAxis();
    const std::size_t half = std::bit_floor(order.size() - 1);
    std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](std::uint32_t triangle) { return middles[triangle][axis]; });
    sort_by_place(order.first(half), middles);
    sort_by_place(order.subspan(half), middles);
}

}  // namespace

TriangleTree::TriangleTree(Mesh mesh) : mesh_(std::move(mesh)) {
    const std::size_t count = mesh_.indices.size();
    std::vector<Extent> boxes;
    boxes.reserve(count / (3 * run) + 1);
    for (std::size_t first = 0; first < count; first += 3 * run) {
        Float3 low = mesh_.positions[mesh_.indices[first]], high = low;
        for (const auto index : mesh_.indices.subspan(first, std::min(3 * run, count - first))) {
            const auto [x, y, z] = mesh_.positions[index];
            low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
            high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
        }
        boxes.push_back({to_bullet(low), to_bullet(high)});
    }
    levels_.push_back(std::move(boxes));
    while (levels_.back().size() > 1) {
        const std::vector<Extent>& below = levels_.back();
        std::vector<Extent> above;
        for (std::size_t i = 0; i < below.size(); ++i) {
            if (i % run == 0) above.push_back(below[i]);
            above.back().include(below[i].min);
            above.back().include(below[i].max);
        }
        levels_.push_back(std::move(above));
    }
}

Mesh in_tree_order(const TriangleMesh& mesh, Vec3 origin) {
    struct Memory {
        std::vector<Float3> positions;
        std::vector<std::uint32_t> indices;
    };
    const auto memory = std::make_shared<Memory>();
    memory->positions.reserve(mesh.positions.size());
    for (const Vec3& position : mesh.positions) {
        const auto [x, y, z] = position - origin;
        memory->positions.push_back(
            {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
    }
    std::vector<btVector3> middles(mesh.indices.size() / 3, btVector3(0, 0, 0));
    for (std::size_t i = 0; i < mesh.indices.size(); ++i)
        middles[i / 3] += to_bullet(mesh.positions[mesh.indices[i]]);
    std::vector<std::uint32_t> order(middles.size());
    std::iota(order.begin(), order.end(), 0U);
    sort_by_place(order, middles);
    memory->indices.resize(mesh.indices.size());
    for (std::size_t i = 0; i < mesh.indices.size(); ++i)
        memory->indices[i] = mesh.indices[std::size_t{3} * order[i / 3] + i % 3];
    return {.positions = memory->positions, .indices = memory->indices, .memory = memory};
}

}  // namespace karst::bullet
