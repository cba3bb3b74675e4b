#include "mesh/materials.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/buffer.hpp"

namespace karst::detail {
namespace {

Weights scaled_to_255(const std::array<int, 5>& sums) {
    const int total = sums[0] + sums[1] + sums[2] + sums[3];
    Weights weights{};
    for (int layer = 0; layer < 4 && total > 0; ++layer) {
        weights[layer] = static_cast<std::uint8_t>(sums[layer] * 255 / total);
    }
    std::uint8_t& heaviest = *std::ranges::max_element(weights);
    heaviest = static_cast<std::uint8_t>(heaviest + 255 -
                                         (weights[0] + weights[1] + weights[2] + weights[3]));
    return weights;
}

/// Visits each run of equal materials, with its first place and its length.
template <class Visit>
void for_each_run(std::span<const std::uint8_t> materials, Visit&& visit) {
    for (std::size_t first = 0, end = 0; first < materials.size(); first = end) {
        const std::uint64_t eight = materials[first] * 0x0101'0101'0101'0101U;
        while (end + 8 <= materials.size() && std::memcmp(&materials[end], &eight, 8) == 0)
            end += 8;
        while (end < materials.size() && materials[end] == materials[first]) ++end;
        visit(materials[first], first, static_cast<std::uint32_t>(end - first));
    }
}

}  // namespace

std::vector<Section> sort_into_sections(std::span<const std::uint8_t> triangle_materials,
                                        std::uint32_t* indices) {
    const std::size_t triangles = triangle_materials.size();
    // Eight apart, since WebAssembly's memcmp goes byte by byte unless both sides are aligned.
    const std::uint8_t* const ids = triangle_materials.data();
    const std::size_t head = std::min<std::size_t>(triangles, 8);
    if (std::memcmp(ids, ids + 1, head - 1) == 0 &&
        std::memcmp(ids, ids + head, triangles - head) == 0) {
        return {{{triangle_materials[0]}, 0, static_cast<std::uint32_t>(3 * triangles)}};
    }
    std::array<std::uint32_t, 256> places{};
    std::vector<Section> sections;
    sections.reserve(4);
    for_each_run(triangle_materials,
                 [&](std::uint8_t id, std::size_t /*first*/, std::uint32_t count) {
                     if (places[id] == 0) sections.push_back({{id}});
                     places[id] += 3 * count;
                 });
    std::ranges::sort(sections, {}, &Section::material);
    std::uint32_t next = 0;
    for (Section& section : sections) {
        section.first_index = next;
        section.index_count = std::exchange(places[section.material.value], next);
        next += section.index_count;
    }
    Buffer<std::uint32_t> sorted(3 * triangles);
    for_each_run(triangle_materials, [&](std::uint8_t id, std::size_t first, std::uint32_t count) {
        std::copy_n(indices + 3 * first, 3 * count, sorted.data() + places[id]);
        places[id] += 3 * count;
    });
    std::copy_n(sorted.data(), 3 * triangles, indices);
    return sections;
}

void add_shares(std::uint32_t vertex, const Grid& grid, std::size_t voxel,
                std::vector<Share>& shares) {
    const Blend blend = grid.blend() != nullptr ? grid.blend()[voxel] : Blend{};
    shares.push_back(
        {vertex, grid.material()[voxel], static_cast<std::uint8_t>(blend.own_weight())});
    for (int n = 0; n < 3 && blend.weight[n] > 0; ++n)
        shares.push_back({vertex, blend.material[n], blend.weight[n]});
}

void add_cell_shares(std::uint32_t vertex, const Grid& grid, std::size_t cell,
                     std::vector<Share>& shares) {
    const std::size_t side = grid.box().size().x;
    const auto voxel = [=](int corner) {
        return cell + (corner & 1) + (corner >> 1 & 1) * side + (corner >> 2) * side * side;
    };
    unsigned rock = 0;
    for (int corner = 0; corner < 8; ++corner)
        rock |= (grid.distance()[voxel(corner)] < 0 ? 1U : 0U) << corner;
    for (unsigned exposed = exposed_corners(rock); exposed != 0; exposed &= exposed - 1) {
        add_shares(vertex, grid, voxel(std::countr_zero(exposed)), shares);
    }
}

std::array<MaterialId, 4> weigh_vertices(std::span<const Share> shares,
                                         std::span<Weights> weights) {
    std::array<int, 256> totals{};
    for (const Share& share : shares) totals[share.material] += share.weight;
    std::array<MaterialId, 4> layers{};
    std::array<std::uint8_t, 256> layer_of{};
    layer_of.fill(4);
    for (std::uint8_t layer = 0; layer < 4; ++layer) {
        const auto id =
            static_cast<std::uint8_t>(std::ranges::max_element(totals) - totals.begin());
        if (std::exchange(totals[id], 0) == 0) break;
        layers[layer] = {id};
        layer_of[id] = layer;
    }

    std::ranges::fill(weights, Weights{255, 0, 0, 0});
    for (auto share = shares.begin(); share != shares.end() && layers[1];) {
        const std::uint32_t vertex = share->vertex;
        std::array<int, 5> sums{};
        for (; share != shares.end() && share->vertex == vertex; ++share)
            sums[layer_of[share->material]] += share->weight;
        weights[vertex] = scaled_to_255(sums);
    }
    return layers;
}

}  // namespace karst::detail
