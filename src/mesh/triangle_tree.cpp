#include "mesh/triangle_tree.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace karst::detail {
namespace {

Float3 lowest(Float3 a, Float3 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

Float3 highest(Float3 a, Float3 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

Projection project_on_edge(const Facet& facet, int opposite, Vec3 point) {
    const int from = (opposite + 1) % 3;
    const int to = (opposite + 2) % 3;
    const Vec3 along = facet[to] - facet[from];
    const Vec3 offset = point - facet[from];
    const double whole = dot(along, along);
    const double share = whole > 0 ? std::clamp(dot(offset, along) / whole, 0.0, 1.0) : 0;
    const Vec3 way = offset - along * share;
    Projection spot{{}, dot(way, way)};
    spot.weights[from] = 1 - share;
    spot.weights[to] = share;
    return spot;
}

}  // namespace

Projection project_on(const Facet& facet, Vec3 point) {
    const Vec3 u = facet[1] - facet[0];
    const Vec3 v = facet[2] - facet[0];
    const Vec3 offset = point - facet[0];
    const Vec3 normal = cross(u, v);
    std::array<double, 3> weights = {-1, -1, -1};
    if (const double area = dot(normal, normal); area > 1e-14 * dot(u, u) * dot(v, v)) {
        const double inverse = 1 / area;
        const Vec3 turned = cross(normal, offset);
        weights[1] = dot(turned, v) * inverse;
        weights[2] = -dot(turned, u) * inverse;
        weights[0] = 1 - weights[1] - weights[2];
        const double height = dot(offset, normal);
        if (std::ranges::min(weights) >= 0) return {weights, height * height * inverse};
    }
    Projection best{{1, 0, 0}, std::numeric_limits<double>::max()};
    for (int corner = 0; corner < 3; ++corner) {
        if (weights[corner] >= 0) continue;
        const Projection spot = project_on_edge(facet, corner, point);
        if (spot.squared < best.squared) best = spot;
    }
    return best;
}

double TriangleTree::Box::squared_distance(Vec3 point) const {
    const Vec3 way = {std::max({min.x - point.x, point.x - max.x, 0.0}),
                      std::max({min.y - point.y, point.y - max.y, 0.0}),
                      std::max({min.z - point.z, point.z - max.z, 0.0})};
    return dot(way, way);
}

TriangleTree::TriangleTree(const Skin& skin) : skin_(skin), items_(skin.indices.size() / 3) {
    for (std::size_t i = 0; i < items_.size(); ++i) {
        const Float3 a = skin.vertices[skin.indices[3 * i]].position;
        const Float3 b = skin.vertices[skin.indices[3 * i + 1]].position;
        const Float3 c = skin.vertices[skin.indices[3 * i + 2]].position;
        items_[i] = {{lowest(a, lowest(b, c)), highest(a, highest(b, c))},
                     static_cast<std::uint32_t>(i)};
    }
    nodes_.push_back({{}, 0, static_cast<std::uint32_t>(items_.size())});
    for (std::size_t i = 0; i < nodes_.size(); ++i) split(i);
}

void TriangleTree::split(std::size_t index) {
    constexpr std::uint32_t leaf_size = 4;
    const std::uint32_t first = nodes_[index].first;
    const std::uint32_t count = nodes_[index].count;
    const std::span items(items_.data() + first, count);
    Box box = items.front().box;
    for (const Item& item : items)
        box = {lowest(box.min, item.box.min), highest(box.max, item.box.max)};
    nodes_[index].box = box;
    if (count <= leaf_size) return;

    const Vec3 size = widened(box.max) - widened(box.min);
    const auto wider = size.x >= size.z ? &Float3::x : &Float3::z;
    const auto axis = size.y >= std::max(size.x, size.z) ? &Float3::y : wider;
    const std::uint32_t half = count / 2;
    std::ranges::nth_element(items, items.begin() + half, {}, [axis](const Item& item) {
        return item.box.min.*axis + item.box.max.*axis;
    });
    nodes_[index] = {box, static_cast<std::uint32_t>(nodes_.size()), 0};
    nodes_.push_back({{}, first, half});
    nodes_.push_back({{}, first + half, count - half});
}

double TriangleTree::cost_of(std::uint32_t triangle, const Search& search) const {
    const Facet corners = facet(triangle);
    const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return project_on(corners, search.point).squared +
           (dot(normal, search.normal) > 0 ? 0 : search.penalty);
}

std::uint32_t TriangleTree::nearest(const Search& search) const {
    // A tie goes to the first triangle, so that the answer does not rest on the guess.
    std::pair best{cost_of(search.guess, search), search.guess};
    struct Visit {
        double squared;
        std::uint32_t node;
    };
    std::array<Visit, 40> stack;  // Halving 2³² triangles takes fewer levels.
    stack[0] = {0, 0};
    for (std::size_t size = 1; size > 0;) {
        const Visit visit = stack[--size];
        if (visit.squared > best.first) continue;
        const Node& node = nodes_[visit.node];
        if (node.count == 0) {
            const Visit a{nodes_[node.first].box.squared_distance(search.point), node.first};
            const Visit b{nodes_[node.first + 1].box.squared_distance(search.point), a.node + 1};
            stack[size++] = a.squared < b.squared ? b : a;
            stack[size++] = a.squared < b.squared ? a : b;
            continue;
        }
        for (const auto& [box, triangle] : std::span(items_).subspan(node.first, node.count)) {
            if (triangle != search.guess && box.squared_distance(search.point) <= best.first)
                best = std::min(best, {cost_of(triangle, search), triangle});
        }
    }
    return best.second;
}

}  // namespace karst::detail
