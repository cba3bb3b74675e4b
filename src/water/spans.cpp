#include "water/spans.hpp"

#include <algorithm>

namespace karst::detail {

void Spans::set_layers(int count) {
    const auto size = static_cast<std::size_t>(count) * tile_columns;
    floor.resize(size, lowest_height);
    ceiling.resize(size, lowest_height);
    kind.resize(size, Kind::covered);
}

std::span<const Barrier> Spans::barriers_in(int pipe) const {
    if (!is_barred[pipe]) return {};
    const auto found = std::ranges::equal_range(barriers, pipe, {}, &Barrier::pipe);
    return {found.begin(), found.end()};
}

}  // namespace karst::detail
