#pragma once

#include <optional>

#include <karst/import.hpp>

namespace karst::formats {

/// How the samples of an elevation file lie on a planet: by default, the Earth of WGS 84.
struct Georeference {
    enum class Grid { metres, degrees, web_mercator };

    Grid grid = Grid::metres;
    double column_step = 0, row_step = 0;  ///< Eastward and southward, in the grid's units.
    double first_row = 0;                  ///< How far north it is, in the same.
    double height_unit = 1;                ///< In metres.
    double radius = 6378137, flattening = 1 / 298.257223563;
};

/// The scale along one row. None if the survey's numbers are those of no real place.
std::optional<TrueScale> scale_at(const Georeference& survey, double row);

}  // namespace karst::formats
