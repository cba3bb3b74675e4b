#include "ground/map_parts.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

/// The end of the run of places, from `first`, that lie in one part.
template <class PartOf>
std::size_t end_of_run(std::span<const double> places, std::size_t first, PartOf&& part_of) {
    const PartPos part = part_of(places[first]);
    std::size_t end = first + 1;
    while (end < places.size() && part_of(places[end]) == part) ++end;
    return end;
}

}  // namespace

Area MapParts::area_of(PartPos part) const {
    const auto edge = [](const MapAxis& axis, int index) {
        if (index == 0) return -max_coordinate;
        if (index * side >= axis.samples - 1) return max_coordinate;
        return (index * side / (axis.samples - 1.0) - 0.5) * axis.metres;
    };
    return {edge(x_, part.x), edge(z_, part.z), edge(x_, part.x + 1), edge(z_, part.z + 1)};
}

Window MapParts::window_of(PartPos part) const {
    return {std::max(part.x * side - 1, 0), std::max(part.z * side - 1, 0), x_.samples, z_.samples};
}

Heightmap MapParts::shape_of(PartPos part) const {
    const Window window = window_of(part);
    return {std::min((part.x + 1) * side + 2, x_.samples) - window.column,
            std::min((part.z + 1) * side + 2, z_.samples) - window.row};
}

Heightmap MapParts::cut(const Heightmap& map, PartPos part) const {
    const Window window = window_of(part);
    Heightmap piece = shape_of(part);
    for (int row = window.row; row < window.row + piece.rows; ++row) {
        const auto first = map.samples.begin() + std::ptrdiff_t{row} * map.columns + window.column;
        piece.samples.insert(piece.samples.end(), first, first + piece.columns);
    }
    return piece;
}

bool goes_in_parts(const Heightmap& map) { return map.samples.size() > std::size_t{257} * 257; }

Heightmap rough_copy(const Heightmap& map) {
    const int step = std::max(8, (std::max(map.columns, map.rows) - 2) / 128 + 1);
    Heightmap rough{(map.columns - 2) / step + 2, (map.rows - 2) / step + 2};
    for (int row = 0; row < rough.rows; ++row) {
        const std::size_t first =
            static_cast<std::size_t>(row * (map.rows - 1) / (rough.rows - 1)) * map.columns;
        for (int column = 0; column < rough.columns; ++column) {
            rough.samples.push_back(
                map.samples[first + column * (map.columns - 1) / (rough.columns - 1)]);
        }
    }
    return rough;
}

ArrivingHeights::ArrivingHeights(const Terrain& terrain, Vec3 size, int columns, int rows)
    : parts_(columns, rows, size),
      scale_(terrain.height_scale.value_or(1)),
      offset_(terrain.height_offset.value_or(0)),
      size_(size),
      rough_(make_mapped_heights(terrain.heightmap, scale_, offset_, size)),
      slots_(static_cast<std::size_t>(parts_.all().count())) {}

void ArrivingHeights::add(PartPos part, Heightmap samples) {
    const Heights& heights = *owned_.emplace_back(
        make_mapped_heights(std::make_shared<const Heightmap>(std::move(samples)), scale_, offset_,
                            size_, parts_.window_of(part)));
    const HeightRange fine = heights.range(parts_.area_of(part));
    const HeightRange rough = rough_->range(parts_.area_of(part));
    overshoot_ = std::max({overshoot_.load(), rough.least - fine.least, fine.most - rough.most});
    slots_[parts_.all().index(part)] = &heights;
}

void ArrivingHeights::sample(std::span<const double> xs, std::span<const double> zs,
                             std::span<float> out) const {
    std::vector<float> block;
    for (std::size_t row = 0, end_row = 0; row < zs.size(); row = end_row) {
        end_row = end_of_run(zs, row, [&](double z) { return parts_.at(0, z); });
        for (std::size_t column = 0, end = 0; column < xs.size(); column = end) {
            end = end_of_run(xs, column, [&](double x) { return parts_.at(x, 0); });
            const Heights* part = find(parts_.at(xs[column], zs[row]));
            const std::size_t width = end - column;
            block.resize(width * (end_row - row));
            (part != nullptr ? *part : *rough_)
                .sample(xs.subspan(column, width), zs.subspan(row, end_row - row), block);
            for (std::size_t i = row; i < end_row; ++i) {
                std::copy_n(&block[(i - row) * width], width, &out[i * xs.size() + column]);
            }
        }
    }
}

HeightRange ArrivingHeights::range(const Area& area) const {
    constexpr double most_parts = 16;
    const PartBox box = parts_.in(area);
    if (box.count() > most_parts) {
        const Area low = parts_.area_of(box.min);
        const Area high = parts_.area_of(box.max - 1);
        const HeightRange rough = rough_->range({low.min_x, low.min_z, high.max_x, high.max_z});
        return {rough.least - overshoot_, rough.most + overshoot_};
    }
    std::optional<HeightRange> all;
    box.for_each([&](PartPos at) {
        const Heights* part = find(at);
        const HeightRange one = (part != nullptr ? *part : *rough_).range(area);
        all = {std::min(one.least, all.value_or(one).least),
               std::max(one.most, all.value_or(one).most)};
    });
    return all.value_or(HeightRange{});
}

}  // namespace karst::detail
