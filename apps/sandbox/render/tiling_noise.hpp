#pragma once

// Noise on the unit square that repeats beyond it. `cells` is the count along one side.
namespace karst::sandbox {

/// From -1 to 1, mostly within half of that.
float smooth_noise(float u, float v, int cells_u, int cells_v, int seed);

/// Octaves of smooth_noise, each twice as fine as the last and `gain` times as strong.
float rough_noise(float u, float v, int cells, int octaves, float gain, int seed);

/// The nearest of a set of scattered points, one in each cell.
struct Cell {
    float distance = 0;    ///< To the point, in cells.
    float border = 0;      ///< Zero where the next point is as near.
    float du = 0, dv = 0;  ///< From the point, in cells.
    float a = 0, b = 0;    ///< The point's own random numbers, from 0 to 1.
};
Cell nearest_cell(float u, float v, int cells_u, int cells_v, int seed);

}  // namespace karst::sandbox
