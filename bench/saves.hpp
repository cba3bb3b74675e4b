#pragma once

#include "workloads.hpp"

// What saving, evicting and redefining cost, with holes of 1 to 3 m radius all over some hills.
namespace karst::bench {

struct ScatteredDigs {
    int holes = 100'000;
    double side = 1000;  ///< Of the hills, in metres.
    bool has_save = false;
    int threads = 0;
    int budget_megabytes = 128;
    int holes_in_save = 0;  ///< With 0, the world saves by itself.
};

/// On one thread, so many in each save.
void save_scattered_holes(benchmark::State& state, int holes_in_save);
void dig_scattered_holes(benchmark::State& state, const ScatteredDigs& digs);
/// With the same definition, or with the ground so many metres higher.
void redefine_dug_volume(benchmark::State& state, double rise);
/// Up to so many, of so many metres.
void add_tiles(benchmark::State& state, int count, double size);

}  // namespace karst::bench
