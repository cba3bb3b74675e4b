// The part of FlowTile that finds the ways between its cells.

#include "water/flow_tile.hpp"

namespace karst::detail {

const Spans* FlowTile::spans_at(int x, int z) const {
    const int way = x >= tile_side ? 0 : z >= tile_side ? 1 : x < 0 ? 2 : z < 0 ? 3 : -1;
    const FlowTile* tile = way < 0 ? this : neighbours_[way];
    return tile != nullptr ? tile->spans_.get() : nullptr;
}

// A column has no narrow place, so water would fall into a hole in a floor along all of its rim and
// at its full depth. With a quarter of the hole's width open, the rim has the area of the hole.
Height FlowTile::throat_of(int x, int z, TilePos way, Height sill) const {
    constexpr int widest_hole = 16;
    for (int width = 1; width <= widest_hole; ++width) {
        x += way.x;
        z += way.z;
        const Spans* spans = spans_at(x, z);
        if (spans == nullptr) break;
        if (spans->cell_at(column_of(x, z), sill - cell_units / 2) >= 0) continue;
        const bool is_rim = spans->cell_at(column_of(x, z), sill + cell_units) >= 0;
        return width * cell_units / (is_rim ? 4 : 2);
    }
    return highest_height;
}

void FlowTile::lay_pipe(const Link& link, Stretch opening) {
    const auto [cell, axis, next, to] = link;
    const Spans &own = *spans_, &other = *next->spans_;
    if (own.is_fixed(cell) && other.is_fixed(to)) return;
    Pipes* pipes = &pipes_[axis];
    std::size_t i = cell;
    if (next != this || to / tile_columns != cell / tile_columns ||
        pipes->sill[i] != highest_height) {
        i = links_.size();
        links_.push_back(link);
        pipes = &link_pipes_;
        pipes->resize(i + 1);
    }
    pipes->sill[i] = opening.bottom;
    pipes->lintel[i] = opening.top;
    const TilePos way = tile_ways[axis];
    const int x = cell % tile_side, z = cell % tile_columns / tile_side;
    if (other.floor[to] < opening.bottom - cell_units)
        pipes->throat[i] = throat_of(x + way.x, z + way.z, way, opening.bottom);
    else if (own.floor[cell] < opening.bottom - cell_units)
        pipes->throat[i] = throat_of(x, z, tile_ways[axis + 2], opening.bottom);
}

void FlowTile::lay_pipes() {
    const Spans& own = *spans_;
    for (Pipes& pipes : pipes_) {
        std::vector<float> flux = std::move(pipes.flux);
        pipes = {.flux = std::move(flux)};
        pipes.resize(own.cells());
    }
    const std::vector<Link> old_links = std::exchange(links_, {});
    const Pipes old_pipes = std::exchange(link_pipes_, {});
    for (int cell = 0; cell < own.cells(); ++cell) {
        for (int axis = 0; axis < 2 && own.has(cell); ++axis) {
            const TilePos way = tile_ways[axis];
            const int x = cell % tile_side, z = cell % tile_columns / tile_side;
            FlowTile* next = (axis == 0 ? x : z) + 1 < tile_side ? this : neighbours_[axis];
            if (next == nullptr) continue;
            for_each_opening(
                own, cell, *next->spans_, column_of(x + way.x, z + way.z),
                own.barriers_in(2 * (cell % tile_columns) + axis),
                [&](int to, Stretch opening) { lay_pipe({cell, axis, next, to}, opening); });
        }
    }
    const auto order = [](const Link& link) { return std::pair(link.from, link.axis); };
    for (std::size_t i = 0; i < links_.size(); ++i) {
        for (const Link& old : std::ranges::equal_range(old_links, order(links_[i]), {}, order)) {
            if (old.to == links_[i].to)
                link_pipes_.flux[i] = old_pipes.flux[&old - old_links.data()];
        }
    }
    const std::size_t count = (links_.size() + pipe_lanes - 1) / pipe_lanes * pipe_lanes;
    link_pipes_.resize(count);
    link_moved_.assign(count, 0);
    link_heights_.assign(4 * count, 0);
    link_openings_.assign(2 * count, 0);
}

}  // namespace karst::detail
