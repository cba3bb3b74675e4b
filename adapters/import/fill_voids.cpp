#include <algorithm>
#include <cmath>

#include "heightmap_readers.hpp"
#include "repair_heights.hpp"

namespace karst::formats {
namespace {

/// Past the map's edge, the nearest sample.
float at(const Heightmap& map, int column, int row) {
    return map.samples[static_cast<std::size_t>(std::clamp(row, 0, map.rows - 1)) * map.columns +
                       std::clamp(column, 0, map.columns - 1)];
}

/// Each sample is the mean of those among four that are no voids.
Heightmap halved(const Heightmap& map) {
    Heightmap half = reserve_map((map.columns + 1) / 2, (map.rows + 1) / 2);
    for (int row = 0; row < map.rows; row += 2) {
        for (int column = 0; column < map.columns; column += 2) {
            double sum = 0;
            int count = 0;
            for (int i = 0; i < 4; ++i) {
                const float sample = at(map, column + i % 2, row + i / 2);
                if (std::isnan(sample)) continue;
                sum += sample;
                ++count;
            }
            half.samples.push_back(count > 0 ? static_cast<float>(sum / count) : void_sample);
        }
    }
    return half;
}

}  // namespace

// A void is stretched across its rim like a membrane. Averaging alone would need as many rounds as
// the void has samples; from the same map at half the size, a few will do.
void fill_voids(Heightmap& map) {
    struct Place {
        int column, row;
    };
    std::vector<Place> voids;
    for (int row = 0; row < map.rows; ++row) {
        for (int column = 0; column < map.columns; ++column) {
            if (std::isnan(at(map, column, row))) voids.push_back({column, row});
        }
    }
    if (voids.empty()) return;
    const auto set = [&](Place place, double value) {
        map.samples[static_cast<std::size_t>(place.row) * map.columns + place.column] =
            static_cast<float>(value);
    };

    Heightmap half = halved(map);
    fill_voids(half);
    for (const Place place : voids) set(place, at(half, place.column / 2, place.row / 2));
    constexpr int rounds = 12;
    for (int round = 0; round < rounds; ++round) {
        for (const Place place : voids) {
            const auto [x, y] = place;
            set(place, (double{at(map, x - 1, y)} + at(map, x + 1, y) + at(map, x, y - 1) +
                        at(map, x, y + 1)) /
                           4);
        }
    }
}

}  // namespace karst::formats
