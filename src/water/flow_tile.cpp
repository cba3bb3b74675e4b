#include "water/flow_tile.hpp"

#include "water/pouring.hpp"

namespace karst::detail {
namespace {

/// So that the heads of a layer that has run dry come to rest.
constexpr std::uint8_t steps_after_water = 2;
/// A tile whose water has risen or sunk by more anywhere is restless, however slowly it did.
constexpr Height most_drift = 16;
constexpr int steps_between_checks = 16;
/// A spring stops when it has to press against so much head.
constexpr Height spring_pressure = 64 * cell_units;

}  // namespace

FlowTile::FlowTile(const FlowRules& rules, const WaterTile& water,
                   std::span<const TileSource> sources)
    : rules_(rules), sources_(sources) {
    load(water);
}

FlowTile::~FlowTile() {
    for (int way = 0; way < 4; ++way) {
        if (neighbours_[way] == nullptr) continue;
        neighbours_[way]->neighbours_[(way + 2) % 4] = nullptr;
        neighbours_[way]->has_pipes_ = false;
    }
}

void FlowTile::load(const WaterTile& water) {
    if (spans_ != water.spans) {
        has_pipes_ = false;
        for (FlowTile* next : neighbours_) {
            if (next != nullptr) next->has_pipes_ = false;
        }
    }
    spans_ = water.spans;
    const Spans& spans = *spans_;
    const std::size_t cells = water.amount.size();
    amount_ = earlier_amount_ = calm_amount_ = water.amount;
    is_free_.resize(cells);
    level_.assign(cells + tile_side, lowest_height);
    head_ = level_;
    opening_.assign(cells + tile_side, 0);
    for (int cell = 0; cell < spans.cells(); ++cell) {
        is_free_[cell] = spans.is_fixed(cell) ? 0 : -1;
        if (spans.is_sea(cell)) level_[cell] = water.top(cell);
        if (spans.is_sea(cell)) head_[cell] = spans.sea;
    }
    for (int axis = 0; axis < 2; ++axis) {
        crossed_[axis].assign(cells, 0);
        moved_[axis].assign(tile_side + cells, 0);
        flow_[axis].resize(cells);
    }
    busy_.resize(spans.layers());
    for (int layer = 0; layer < spans.layers(); ++layer) settle_layer(layer);
    std::ranges::fill(busy_, steps_after_water);
    flow_ = water.flow;
    is_changed_ = false;
}

void FlowTile::join(int way, FlowTile& neighbour) {
    neighbours_[way] = &neighbour;
    neighbour.neighbours_[(way + 2) % 4] = this;
    has_pipes_ = neighbour.has_pipes_ = false;
}

void FlowTile::note(Activity activity) {
    has_moved_ = has_moved_ || activity.has_moved;
    if (activity.is_lively) wake();
}

void FlowTile::drive() {
    if (!std::exchange(has_pipes_, true)) lay_pipes();
    const auto ends_at = [&](std::size_t cell) {
        return PipeEnds{level_.data() + cell, head_.data() + cell, opening_.data() + cell};
    };
    for (std::size_t layer = 0; layer < busy_.size(); ++layer) {
        const std::size_t first = layer * tile_columns;
        for (int axis = 0; axis < 2 && busy_[layer] > 0; ++axis) {
            note(drive_pipes(rules_, pipes_[axis], first, tile_columns, ends_at(first),
                             ends_at(first + (axis == 0 ? 1 : tile_side)),
                             moved_[axis].data() + tile_side + first));
        }
    }
    drive_links();
}

void FlowTile::drive_links() {
    const std::size_t count = link_moved_.size();
    Height* const heights = link_heights_.data();
    float* const openings = link_openings_.data();
    for (std::size_t i = 0; i < links_.size(); ++i) {
        const auto [from, axis, other, to] = links_[i];
        heights[i] = level_[from];
        heights[count + i] = head_[from];
        heights[2 * count + i] = other->level_[to];
        heights[3 * count + i] = other->head_[to];
        openings[i] = opening_[from];
        openings[count + i] = other->opening_[to];
    }
    note(drive_pipes(rules_, link_pipes_, 0, count, {heights, heights + count, openings},
                     {heights + 2 * count, heights + 3 * count, openings + count},
                     link_moved_.data()));
}

void FlowTile::add(int cell, Height amount) {
    if (is_free_[cell] != 0) amount_[cell] += amount;
    if (is_free_[cell] == 0) lost_ += amount;
    touched_.set(cell / tile_columns);
    has_moved_ = is_changed_ = true;
}

void FlowTile::exchange(std::int64_t step, WaterTotals& totals) {
    for (std::size_t i = 0; i < links_.size(); ++i) {
        const Height moved = link_moved_[i];
        if (moved == 0) continue;
        const auto [from, axis, other, to] = links_[i];
        add(from, -moved);
        other->add(to, moved);
        crossed_[axis][from] += moved;
        other->crossed_[axis][to] += moved;
    }
    for (const TileSource& source : sources_) run_source(source, step, totals);
}

void FlowTile::run_source(const TileSource& source, std::int64_t step, WaterTotals& totals) {
    const int cell = cell_near(*spans_, source.column, source.y);
    if (cell < 0 || spans_->is_fixed(cell) || source.rate == 0) return;
    const std::int64_t rate = std::abs(source.rate), phase = step & 0xffff;
    auto amount = static_cast<Height>((rate >> 16) + ((rate & 0xffff) * (phase + 1) >> 16) -
                                      ((rate & 0xffff) * phase >> 16));
    const Height floor = spans_->floor[cell];
    if (source.rate > 0) {
        if (head_[cell] > std::min(std::max(source.y, floor) + spring_pressure, highest_height))
            return;
        totals.from_springs += amount;
    } else {
        // The pipes of its own layer have yet to take their share.
        Height left = amount_[cell] - std::max(source.y - floor, 0);
        for (int axis = 0; axis < 2; ++axis) {
            const Height* moved = moved_[axis].data() + tile_side + cell;
            left += moved[axis == 0 ? -1 : -tile_side] - moved[0];
        }
        if (left <= 0) return;
        amount = -std::min(amount, left);
        totals.drained -= amount;
    }
    add(cell, amount);
    wake();
}

void FlowTile::settle_layer(int layer) {
    const int first = layer * tile_columns;
    const CellTotals totals = settle_cells(
        rules_, {spans_->floor.data() + first,
                 spans_->ceiling.data() + first,
                 is_free_.data() + first,
                 {moved_[0].data() + tile_side + first, moved_[1].data() + tile_side + first},
                 {crossed_[0].data() + first, crossed_[1].data() + first},
                 amount_.data() + first,
                 earlier_amount_.data() + first,
                 level_.data() + first,
                 head_.data() + first,
                 opening_.data() + first,
                 {flow_[0].data() + first, flow_[1].data() + first}});
    lost_ += totals.into_fixed;
    busy_[layer] = static_cast<std::uint8_t>(totals.has_water ? steps_after_water
                                                              : std::max(busy_[layer] - 1, 0));
}

void FlowTile::settle() {
    for (int layer = 0; layer < spans_->layers(); ++layer) {
        if (busy_[layer] == 0 && !touched_[layer]) continue;
        settle_layer(layer);
        if (busy_[layer] > 0) continue;
        for (std::vector<Height>& moved : moved_)
            std::fill_n(moved.begin() + tile_side + std::ptrdiff_t{layer} * tile_columns,
                        tile_columns, 0);
    }
    touched_.reset();
    is_changed_ = is_changed_ || has_moved_ || had_moved_;
    had_moved_ = std::exchange(has_moved_, false);
    calm_steps_ = std::min(calm_steps_ + 1, steps_to_sleep);
    if (++steps_ % steps_between_checks == 0) check_drift();
}

void FlowTile::check_drift() {
    steps_ = 0;
    Height drift = 0;
    for (std::size_t i = 0; i < amount_.size(); ++i)
        drift = std::max(drift, std::abs(amount_[i] - calm_amount_[i]));
    if (drift <= most_drift) return;
    calm_amount_ = amount_;
    wake();
}

SharedTile FlowTile::publish(bool is_moving) {
    is_changed_ = false;
    auto water = std::make_shared<WaterTile>(spans_);
    water->amount = amount_;
    if (is_moving) water->flow = flow_;
    return water;
}

}  // namespace karst::detail
