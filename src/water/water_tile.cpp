#include "water/water_tile.hpp"

#include <numeric>

#include "core/hash.hpp"

namespace karst::detail {

WaterTile::WaterTile(SharedSpans of) : spans(std::move(of)), amount(spans->floor.size()) {
    for (auto& along : flow) along.resize(amount.size());
}

std::int64_t WaterTile::total() const {
    return std::accumulate(amount.begin(), amount.end(), std::int64_t{0});
}

bool WaterTile::is_default() const {
    for (int cell = 0; cell < spans->cells(); ++cell) {
        if (amount[cell] != 0 ||
            (spans->kind[cell] == Spans::Kind::open && spans->floor[cell] < spans->sea))
            return false;
    }
    return true;
}

Height largest_change(const WaterTile& a, const WaterTile& b, const Rect& columns,
                      Height flow_weight) {
    if (&a == &b) return 0;
    if (a.spans != b.spans && *a.spans != *b.spans) return highest_height;
    Height level = 0;
    int flow = 0;
    for (int first = 0; first < a.spans->cells(); first += tile_columns) {
        for (int z = columns.z0; z < columns.z1; ++z) {
            const int from = first + z * tile_side + columns.x0,
                      to = from + columns.x1 - columns.x0;
            for (int i = from; i < to; ++i)
                level = std::max(level, std::abs(a.amount[i] - b.amount[i]));
            for (int axis = 0; axis < 2 && flow_weight > 0; ++axis) {
                const std::int8_t *one = a.flow[axis].data(), *other = b.flow[axis].data();
                for (int i = from; i < to; ++i) flow = std::max(flow, std::abs(one[i] - other[i]));
            }
        }
    }
    return std::max(level, flow * flow_weight);
}

TileSummary::TileSummary(const WaterTile& tile)
    : amount(tile.total()), heights{highest_height, lowest_height} {
    const Spans& spans = *tile.spans;
    const auto add = [&](const auto& values) {
        hash = hash_bytes(std::as_bytes(std::span(values)), hash);
    };
    add(spans.floor);
    add(spans.ceiling);
    add(spans.kind);
    add(tile.amount);

    struct Sum {
        std::int64_t columns = 0, level = 0, depth = 0, x = 0, z = 0;
    };
    std::array<Sum, std::size_t{side} * side> sums{};
    for (int column = 0; column < tile_columns; ++column) {
        bool is_highest = true;
        for (int cell = column; cell < spans.cells(); cell += tile_columns) {
            if (tile.amount[cell] < least_depth) continue;
            const Height top = tile.top(cell);
            heights = {std::min(heights.bottom, spans.floor[cell]), std::max(heights.top, top)};
            if (!std::exchange(is_highest, false)) continue;
            Sum& sum = sums[&block_of(column) - blocks.data()];
            sum = {sum.columns + 1, sum.level + top, sum.depth + top - spans.floor[cell],
                   sum.x + tile.flow[0][cell], sum.z + tile.flow[1][cell]};
        }
    }
    if (heights.size() < 0) heights = {};
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const auto [columns, level, depth, x, z] = sums[i];
        // With fewer, a block would hang far out over a dam.
        if (columns < block_side) continue;
        const std::int64_t mean = level / columns;
        blocks[i] = {
            floor_to_grid(static_cast<double>(mean) / level_step + 0.5),
            static_cast<std::uint8_t>(
                std::min<std::int64_t>(depth / columns / depth_step + 1, 255)),
            {static_cast<std::int8_t>(x / columns), static_cast<std::int8_t>(z / columns)}};
    }
}

}  // namespace karst::detail
