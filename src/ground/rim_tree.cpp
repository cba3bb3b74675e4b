#include "ground/rim_tree.hpp"

#include "core/buckets.hpp"
#include "core/maths.hpp"

namespace karst::detail {
namespace {

/// Each edge under its lower vertex, as twice the higher one, plus 1 if it runs down.
Buckets<std::uint32_t> edges_by_vertex(const GridMesh& mesh) {
    std::vector<Buckets<std::uint32_t>::Entry> entries;
    entries.reserve(mesh.triangles.size() * 3);
    for (const auto& triangle : mesh.triangles) {
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t from = triangle[i];
            const std::uint32_t to = triangle[(i + 1) % 3];
            entries.emplace_back(std::min(from, to), std::max(from, to) * 2 + (from > to ? 1 : 0));
        }
    }
    return {mesh.positions.size(), entries};
}

std::vector<RimTree::Edge> find_rim(const GridMesh& mesh) {
    Buckets<std::uint32_t> edges = edges_by_vertex(mesh);
    std::vector<RimTree::Edge> rim;
    for (std::size_t low = 0; low < mesh.positions.size(); ++low) {
        const std::span<std::uint32_t> ends = edges[low];
        std::ranges::sort(ends);
        for (std::size_t i = 0; i < ends.size();) {
            const std::uint32_t high = ends[i] / 2;
            int upward = 0;
            for (; i < ends.size() && ends[i] / 2 == high; ++i) upward += ends[i] % 2 == 0 ? 1 : -1;
            RimTree::Edge edge{mesh.positions[low], mesh.positions[high]};
            if (upward < 0) std::swap(edge.from, edge.to);
            rim.insert(rim.end(), std::abs(upward), edge);
        }
    }
    return rim;
}

RimTree::Node summary_of(std::span<const RimTree::Edge> edges) {
    RimTree::Node node;
    double total = 0;
    for (const auto& [from, to] : edges) {
        const double weight = length(to - from);
        node.extent.add(from);
        node.extent.add(to);
        node.centre = node.centre + (from + to) * (weight / 2);
        node.chord = node.chord + (to - from);
        total += weight;
    }
    node.centre = node.centre / total;
    for (const auto& [from, to] : edges) {
        node.area = node.area + cross(from - node.centre, to - node.centre) / 2;
        node.radius = std::max({node.radius, length(from - node.centre), length(to - node.centre)});
    }
    return node;
}

}  // namespace

RimTree::RimTree(const GridMesh& mesh) : edges_(find_rim(mesh)) {
    if (!edges_.empty()) add_node(0, edges_.size());
}

void RimTree::add_node(std::size_t first, std::size_t count) {
    const std::span<Edge> edges = std::span(edges_).subspan(first, count);
    const std::size_t index = nodes_.size();
    nodes_.push_back(summary_of(edges));
    if (count > leaf_edges) {
        const auto sides = parts(nodes_[index].extent.half_size());
        const auto axis = std::ranges::max_element(sides) - sides.begin();
        // Stable, since the order of the edges is the order of the sums.
        std::ranges::stable_sort(
            edges, {}, [axis](const Edge& edge) { return parts(edge.from + edge.to)[axis]; });
        add_node(first, count / 2);
        add_node(first + count / 2, count - count / 2);
    }
    nodes_[index].first = first;
    nodes_[index].count = count;
    nodes_[index].next = nodes_.size();
}

}  // namespace karst::detail
