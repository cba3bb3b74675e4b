#include "mesh/skin_map.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/extent.hpp"

namespace karst::detail {
namespace {

/// One number for all the vertices that are equal.
std::vector<std::uint32_t> names_of(const std::vector<Skin::Vertex>& vertices) {
    std::vector<std::uint32_t> order(vertices.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {}, [&](std::uint32_t i) {
        const auto& [position, uv, colour] = vertices[i];
        return std::tie(position.x, position.y, position.z, uv.x, uv.y, colour);
    });
    std::vector<std::uint32_t> names(vertices.size());
    std::uint32_t name = order.front();
    for (const std::uint32_t i : order) {
        if (vertices[i] != vertices[name]) name = i;
        names[i] = name;
    }
    return names;
}

SkinMap::Sample sample_of(const Skin& skin, std::uint32_t triangle, const Projection& spot) {
    const auto mix = [&](auto part) {
        double sum = 0;
        for (std::size_t i = 0; i < 3; ++i)
            sum += spot.weights[i] * part(skin.vertices[skin.indices[3 * triangle + i]]);
        return sum;
    };
    SkinMap::Sample sample{triangle,
                           {static_cast<float>(mix([](const Skin::Vertex& v) { return v.uv.x; })),
                            static_cast<float>(mix([](const Skin::Vertex& v) { return v.uv.y; }))}};
    for (std::size_t i = 0; i < 4; ++i) {
        sample.colour[i] = static_cast<std::uint8_t>(
            mix([i](const Skin::Vertex& v) { return v.colour[i] + 0.5; }));
    }
    return sample;
}

}  // namespace

SkinMap::SkinMap(std::shared_ptr<const Skin> skin) : skin_(std::move(skin)), tree_(*skin_) {
    Extent extent;
    for (const std::uint32_t i : skin_->indices) extent.add(widened(skin_->vertices[i].position));
    centre_ = extent.centre();
    double volume = 0;
    for (std::uint32_t triangle = 0; triangle < skin_->indices.size() / 3; ++triangle) {
        const auto [a, b, c] = tree_.facet(triangle);
        volume += dot(a - centre_, cross(b - a, c - a));
    }
    is_inside_out_ = volume < 0;
    join_edges();
}

void SkinMap::join_edges() {
    const std::vector<std::uint32_t>& indices = skin_->indices;
    const std::vector<std::uint32_t> names = names_of(skin_->vertices);
    std::vector<std::pair<std::uint64_t, std::uint32_t>> edges(indices.size());
    across_.resize(indices.size());
    for (std::uint32_t corner = 0; corner < indices.size(); ++corner) {
        const std::uint32_t first = corner / 3 * 3;
        const std::uint64_t a = names[indices[first + (corner + 1) % 3]];
        const std::uint64_t b = names[indices[first + (corner + 2) % 3]];
        edges[corner] = {std::min(a, b) << 32 | std::max(a, b), corner};
        across_[corner] = corner / 3;
    }
    std::ranges::sort(edges);
    for (std::size_t i = 1; i < edges.size(); ++i) {
        if (edges[i - 1].first != edges[i].first) continue;
        across_[edges[i - 1].second] = edges[i].second / 3;
        across_[edges[i].second] = edges[i - 1].second / 3;
    }
}

std::uint32_t SkinMap::nearest(TriangleTree::Search search) const {
    if (is_inside_out_) search.normal = -search.normal;
    return tree_.nearest(search);
}

SkinMap::Sample SkinMap::sample(std::uint32_t triangle, Vec3 point) const {
    // Steps that come no nearer lead round a vertex, to the triangle beyond it.
    constexpr int max_steps = 64;
    constexpr int max_level_steps = 4;
    constexpr double rounding = 1e-9;
    Projection spot = project_on(tree_.facet(triangle), point);
    std::uint32_t previous = triangle;
    for (int steps = 0, level_steps = 0; steps < max_steps && level_steps < max_level_steps;
         ++steps) {
        std::uint32_t next = triangle;
        Projection best{{}, spot.squared * (1 + rounding)};
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t other = across_[3 * triangle + corner];
            if (spot.weights[corner] != 0 || other == triangle || other == previous) continue;
            const Projection found = project_on(tree_.facet(other), point);
            if (found.squared >= best.squared) continue;
            best = found;
            next = other;
        }
        if (next == triangle) break;
        level_steps = best.squared < spot.squared * (1 - rounding) ? 0 : level_steps + 1;
        spot = best;
        previous = std::exchange(triangle, next);
    }
    return sample_of(*skin_, triangle, spot);
}

}  // namespace karst::detail
