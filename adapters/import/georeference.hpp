#pragma once

#include <array>
#include <optional>

#include <karst/import.hpp>

#include "gdal.hpp"

namespace karst::formats {

/// How the samples of an elevation file lie on a map.
struct Georeference {
    /// None if the dataset does not say. It must outlast this.
    static std::optional<Georeference> of(GDALDatasetH dataset);
    /// Of an SRTM tile whose name holds its corner anywhere, and which has any size.
    static std::optional<Georeference> of_tile(std::string_view name, int side);

    /// Whether its columns run westward, and whether the ground would be mirrored after those are
    /// put right.
    bool runs_west() const { return column_step.x < 0; }
    bool runs_north() const { return (cross(column_step, row_step).z > 0) != runs_west(); }

    /// The column and row of another file's first sample. None unless both have one grid.
    std::optional<std::array<std::int64_t, 2>> place_of(const Georeference& other) const;
    /// Whether its columns and rows are far from square on the ground there.
    bool is_sheared_at(double column, double row) const;
    /// Once it is not mirrored. None if its numbers are those of no real place.
    std::optional<TrueScale> scale_at(double column, double row) const;

    /// X is east and Y north, in the map's units. `first` is the middle of the first sample.
    Vec3 first, column_step, row_step;
    OGRSpatialReferenceH system = nullptr;  ///< Null if it names none.
    double height_unit = 1;                 ///< In metres.
    bool is_in_degrees = false;
};

}  // namespace karst::formats
