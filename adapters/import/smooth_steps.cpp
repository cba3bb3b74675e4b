#include <algorithm>
#include <cmath>
#include <cstdint>

#include "repair_heights.hpp"

namespace karst::formats {
namespace {

/// The most samples from a step that feel it, so that a wide plain stays flat.
constexpr float max_reach = 64;

/// What a row or a column makes of one sample.
struct Guess {
    float shift = 0;
    float weight = 0;  ///< The square of the slope, since the way down it knows best.
};

/// A run of equal samples.
struct Terrace {
    float level;
    int first, width;
};

std::vector<Terrace> terraces_of(const std::vector<float>& line) {
    std::vector<Terrace> terraces;
    for (int i = 0; i < std::ssize(line); ++i) {
        if (i == 0 || line[i] != line[i - 1]) terraces.push_back({line[i], i, 0});
        ++terraces.back().width;
    }
    return terraces;
}

/// The ground crosses the half unit at a step, and reaches a terrace's own level at its middle. A
/// terrace much wider than the next is a plateau, which the slope enters only as far as it would.
float shift_toward(Terrace next, Terrace own, int samples_from_step) {
    const float rise = next.level - own.level;
    if (std::abs(rise) != 1) return 0;
    const float reach = std::min(
        {static_cast<float>(own.width) / 2, static_cast<float>(next.width) - 0.5F, max_reach});
    return rise / 2 * std::max(0.0F, 1 - (static_cast<float>(samples_from_step) + 0.5F) / reach);
}

void guess_line(const std::vector<float>& line, std::vector<Guess>& guesses) {
    const std::vector<Terrace> terraces = terraces_of(line);
    guesses.resize(line.size());
    for (std::size_t i = 0; i < terraces.size(); ++i) {
        const Terrace own = terraces[i];
        const Terrace before = terraces[i == 0 ? i : i - 1];
        const Terrace after = terraces[std::min(i + 1, terraces.size() - 1)];
        // On a crest or in a hollow, a narrow terrace is no sign of a steep slope.
        const bool on_slope = (own.level - before.level) * (after.level - own.level) > 0;
        const auto run = static_cast<float>(on_slope ? own.width : own.width + 8);
        for (int n = 0; n < own.width; ++n) {
            guesses[own.first + n] = {
                shift_toward(before, own, n) + shift_toward(after, own, own.width - 1 - n),
                1 / (run * run)};
        }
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
            const float weight = a.weight + b.weight;
            all[index] = {(a.shift * a.weight + b.shift * b.weight) / weight, weight};
        }
    }
    return all;
}

/// A sample that has left its terrace.
struct Moved {
    std::uint32_t index;
    float least, most;
};

std::vector<Moved> follow(const std::vector<Guess>& guesses, Heightmap& map) {
    std::vector<Moved> moved;
    for (std::uint32_t i = 0; i < guesses.size(); ++i) {
        // The steeper the ground, the more of what the file holds is detail and not rounding.
        const float leeway = (1 - std::sqrt(guesses[i].weight)) / 2;
        if (guesses[i].shift == 0 || leeway <= 0) continue;
        moved.push_back({i, map.samples[i] - leeway, map.samples[i] + leeway});
        map.samples[i] += guesses[i].shift;
    }
    return moved;
}

/// Each line guessed alone, which leaves streaks.
void even_out(Heightmap& map, const std::vector<Moved>& moved) {
    constexpr int rounds = 6;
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
            sample = std::clamp(even, each.least, each.most);
        }
    }
}

}  // namespace

void smooth_steps(Heightmap& map) { even_out(map, follow(guess_map(map), map)); }

}  // namespace karst::formats
