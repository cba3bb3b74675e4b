#include "mesh/materials.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace karst::detail {
namespace {

/// Visits the rock at the ends of the cell's crossed edges. Rock behind that does not show.
template <class Visit>
void for_each_exposed(const Grid& grid, std::int32_t cell, Visit&& visit) {
    const std::int32_t side = grid.box().size().x;
    const auto voxel = [=](int corner) {
        return cell + (corner & 1) + (corner >> 1 & 1) * side + (corner >> 2) * side * side;
    };
    unsigned air = 0;
    for (int corner = 0; corner < 8; ++corner) {
        air |= (grid.distance()[voxel(corner)] < 0 ? 0U : 1U) << corner;
    }
    const unsigned beside_air = (air & 0x55) << 1 | (air & 0xaa) >> 1 | (air & 0x33) << 2 |
                                (air & 0xcc) >> 2 | (air & 0x0f) << 4 | (air & 0xf0) >> 4;
    for (unsigned exposed = beside_air & ~air; exposed != 0; exposed &= exposed - 1) {
        const std::int32_t i = voxel(std::countr_zero(exposed));
        const Blend blend = grid.blend() != nullptr ? grid.blend()[i] : Blend{};
        visit(grid.material()[i], blend.own_weight());
        for (int n = 0; n < 3 && blend.weight[n] > 0; ++n)
            visit(blend.material[n], blend.weight[n]);
    }
}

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

}  // namespace

std::vector<Section> sort_into_sections(std::span<const std::uint8_t> quad_materials,
                                        Buffer<std::uint32_t>& indices) {
    const std::size_t quads = quad_materials.size();
    if (std::memcmp(quad_materials.data(), quad_materials.data() + 1, quads - 1) == 0) {
        return {{{quad_materials[0]}, 0, static_cast<std::uint32_t>(6 * quads)}};
    }
    std::array<std::uint32_t, 256> places{};
    for (const std::uint8_t id : quad_materials) places[id] += 6;
    std::vector<Section> sections;
    std::uint32_t first = 0;
    for (std::size_t id = 1; id < places.size(); ++id) {
        if (places[id] == 0) continue;
        sections.push_back({{static_cast<std::uint8_t>(id)}, first, places[id]});
        first += std::exchange(places[id], first);
    }
    Buffer<std::uint32_t> sorted(6 * quads);
    for (std::size_t quad = 0; quad < quads; ++quad) {
        std::uint32_t& place = places[quad_materials[quad]];
        std::copy_n(indices.data() + 6 * quad, 6, sorted.data() + place);
        place += 6;
    }
    indices = std::move(sorted);
    return sections;
}

std::array<MaterialId, 4> weigh_vertices(const Grid& grid, std::span<const std::int32_t> cells,
                                         std::vector<Weights>& weights) {
    std::array<int, 256> totals{};
    for (const std::int32_t cell : cells) {
        for_each_exposed(grid, cell, [&](std::uint8_t id, int weight) { totals[id] += weight; });
    }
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

    weights.assign(cells.size(), {255, 0, 0, 0});
    for (std::size_t i = 0; i < cells.size() && layers[1]; ++i) {
        std::array<int, 5> sums{};
        for_each_exposed(grid, cells[i], [&](std::uint8_t id, int w) { sums[layer_of[id]] += w; });
        weights[i] = scaled_to_255(sums);
    }
    return layers;
}

}  // namespace karst::detail
