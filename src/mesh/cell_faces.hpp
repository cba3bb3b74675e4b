#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <karst/geometry.hpp>

#include "field/grid.hpp"

// Near an edge of a solid, each voxel holds the distance to one of the faces that meet there. So
// the 4³ voxels around a cell tell those faces, where the cell's own eight do not. Places are in
// voxels from the cell's centre.
namespace karst::detail {

/// A part of a plane or of a sphere. Other curved faces are close to one within a cell.
struct FittedFace {
    double offset = 0;
    Vec3 slope;
    double curvature = 0;
    Vec3 anchor;          ///< A place where the voxels hold this face's distance.
    bool is_cut = false;  ///< Whether an edit made it.

    /// The distance, for a place near the face.
    double at(Vec3 place) const {
        return offset + dot(slope, place) + curvature / 2 * dot(place, place);
    }
    Vec3 gradient(Vec3 place) const { return slope + place * curvature; }
};

struct CellFaces {
    static constexpr std::size_t most = 4;

    std::array<FittedFace, most> faces;
    std::size_t count = 0;
};

/// What it finds for a cell rests only on the voxels around that, so pieces agree on it.
class FaceFinder {
public:
    /// The grids have the same box, and must outlast it. With no `pristine`, no face is cut.
    FaceFinder(const Grid& now, const Grid* pristine);

    /// `cell` is the index of its first corner, and has a voxel of the grid on each side. None if
    /// the surface is smooth there, or too rough to tell.
    CellFaces around(std::size_t cell);

private:
    /// The plane that the distances at the corners of one cell lie on.
    struct Plane {
        double distance = 0;  ///< At that cell's centre.
        Vec3 slope;
        double error = 0;
    };

    bool is_bent(std::size_t cell) const;
    Plane plane_in(std::size_t cell);
    Plane fit_plane(std::size_t cell) const;
    /// Fits each face to the voxels around the cell that it explains best.
    void refit(CellFaces& found, std::size_t cell) const;
    /// Whether faces that no edit made meet at a true edge, and not at a rounded one.
    bool is_sharp(const CellFaces& found, std::size_t cell) const;
    std::ptrdiff_t step(int x, int y, int z) const { return x + y * row_ + z * slice_; }

    const Steps* now_;
    const Steps* pristine_;
    std::ptrdiff_t row_, slice_;
    std::vector<Plane> planes_;
    std::vector<std::uint16_t> plane_of_cell_;  ///< From 1; 0 until it has been asked for.
};

}  // namespace karst::detail
