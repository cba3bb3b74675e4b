#include <algorithm>
#include <cmath>
#include <cstdint>

#include "mend_heights.hpp"

namespace karst::formats {
namespace {

/// The most samples from a step that feel it, so that a wide plain stays flat.
constexpr float max_reach = 64;

/// What a row or a column makes of one sample.
struct Guess {
    float shift = 0;
    float weight = 0;  ///< The square of the slope, since the way down it knows best.
};

/// The ground crosses the half unit at each step, and reaches a terrace's own level at its middle.
/// A terrace much wider than the next is a plateau, which the slope enters only as far as it would.
void guess_line(const std::vector<float>& line, std::vector<Guess>& guesses) {
    std::vector<int> starts;
    for (int i = 0; i < std::ssize(line); ++i) {
        if (i == 0 || line[i] != line[i - 1]) starts.push_back(i);
    }
    starts.push_back(static_cast<int>(line.size()));
    guesses.assign(line.size(), {});
    for (std::size_t i = 1; i + 1 < starts.size(); ++i) {
        const int step = starts[i];
        const float rise = line[step] - line[step - 1];
        if (std::abs(rise) != 1) continue;
        const auto ease = [&](int first, int direction, int width, int other_width) {
            const float reach = std::min(
                {static_cast<float>(width) / 2, static_cast<float>(other_width) - 0.5F, max_reach});
            for (int n = 0; static_cast<float>(n) + 0.5F <= reach; ++n) {
                const float share = 1 - (static_cast<float>(n) + 0.5F) / reach;
                guesses[first + n * direction] = {-share * rise * static_cast<float>(direction) / 2,
                                                  1 / (reach * reach)};
            }
        };
        const int before = step - starts[i - 1];
        const int after = starts[i + 1] - step;
        ease(step, 1, after, before);
        ease(step - 1, -1, before, after);
    }
}

/// For each sample, what its row and its column make of it together.
std::vector<Guess> guess_map(const Heightmap& map) {
    std::vector<float> line;
    std::vector<Guess> guesses;
    std::vector<Guess> all;
    all.reserve(map.samples.size());
    for (auto row = map.samples.begin(); row != map.samples.end(); row += map.columns) {
        line.assign(row, row + map.columns);
        guess_line(line, guesses);
        all.insert(all.end(), guesses.begin(), guesses.end());
    }
    line.resize(map.rows);
    for (int x = 0; x < map.columns; ++x) {
        for (int y = 0; y < map.rows; ++y) line[y] = map.samples[y * map.columns + x];
        guess_line(line, guesses);
        for (int y = 0; y < map.rows; ++y) {
            const std::uint32_t index = y * map.columns + x;
            const Guess a = all[index];
            const Guess b = guesses[y];
            if (b.weight == 0) continue;
            const float weight = a.weight + b.weight;
            all[index] = {(a.shift * a.weight + b.shift * b.weight) / weight, weight};
        }
    }
    return all;
}

/// A sample that has left its terrace.
struct Moved {
    std::uint32_t index;
    float level;
};

std::vector<Moved> follow(const std::vector<Guess>& guesses, Heightmap& map) {
    std::vector<Moved> moved;
    for (std::uint32_t i = 0; i < guesses.size(); ++i) {
        if (guesses[i].shift == 0) continue;
        moved.push_back({i, map.samples[i]});
        map.samples[i] += guesses[i].shift;
    }
    return moved;
}

/// Each line guessed alone, which leaves streaks.
void even_out(Heightmap& map, const std::vector<Moved>& moved) {
    constexpr int rounds = 6;
    constexpr float most_shift = 0.499F;
    const std::uint32_t columns = map.columns;
    for (int round = 0; round < rounds; ++round) {
        for (const Moved each : moved) {
            float& sample = map.samples[each.index];
            // A pair across a cliff or a void has no say.
            const auto pull = [&](std::uint32_t stride) {
                const float before = map.samples[each.index - stride] - sample;
                const float after = map.samples[each.index + stride] - sample;
                return std::abs(before) <= 1 && std::abs(after) <= 1 ? (before + after) / 4 : 0;
            };
            const std::uint32_t x = each.index % columns;
            const bool has_rows =
                each.index >= columns && each.index + columns < map.samples.size();
            const float even =
                sample + (x > 0 && x + 1 < columns ? pull(1) : 0) + (has_rows ? pull(columns) : 0);
            sample = std::clamp(even, each.level - most_shift, each.level + most_shift);
        }
    }
}

}  // namespace

void smooth_steps(Heightmap& map) { even_out(map, follow(guess_map(map), map)); }

}  // namespace karst::formats
