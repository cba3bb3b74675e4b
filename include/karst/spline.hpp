#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <karst/geometry.hpp>

// Roads, rivers and tunnels. Places are in metres from their volume's centre, along its own axes.
namespace karst {

/// What a spline does to the ground.
enum class SplineKind {
    road,    ///< A bed that is level from side to side, cut and filled. Two points make a ramp.
    river,   ///< A hollow bed whose rims lie at the points' heights. It runs from its higher end.
    tunnel,  ///< An arched bore over a level floor.
};

/// A place that a spline passes through.
struct SplinePoint {
    double x = 0, z = 0;  ///< Metres from the volume's centre.
    /// Its own height. Unset: it follows the ground, as that is with no spline and no edit. Such a
    /// point of a river is no higher than those upstream, and between a tunnel's ends it keeps an
    /// even grade.
    std::optional<double> y;
    double offset = 0;            ///< Metres above the ground that it follows.
    std::optional<double> width;  ///< Metres. Unset: Spline::width.

    friend bool operator==(const SplinePoint&, const SplinePoint&) = default;
};

/// A smooth curve that shapes a terrain, and keeps plants off itself. See Terrain::splines.
struct Spline {
    static constexpr std::size_t max_splines = 256;  ///< The most in one terrain.
    static constexpr std::size_t max_points = 8192;  ///< The most in all splines of one terrain.

    std::string name;                    ///< Unique in its terrain.
    SplineKind kind = SplineKind::road;  ///< What it does to the ground.
    std::vector<SplinePoint> points;     ///< With fewer than two it does nothing.
    double width = 6;                    ///< Metres across its bed.
    /// Of its bed. Empty: a road has the terrain's own cover, a river what lies under the top
    /// layer, and a tunnel the rock that it passes through.
    std::string material;
    /// Degrees from level, beside the bed. A bank gets steeper toward `bank_width`.
    double bank_slope = 34;
    /// Metres from the bed at which a bank that has not met the ground ends in a wall.
    double bank_width = 32;
    double depth = 2;   ///< Of a river: metres from its rims down to its middle.
    double flow = 2;    ///< Of a river: cubic metres of water a second. At 0 it is dry.
    double height = 4;  ///< Of a tunnel: metres from its floor up to its crown.

    friend bool operator==(const Spline&, const Spline&) = default;
};

/// One corner of the line that follows the middle of a spline. See Volume::trace.
struct SplineStation {
    Vec3 position = {};  ///< On a road or a tunnel's floor, or between a river's rims.
    double width = 0;    ///< Metres.
    /// The index of the last of the spline's points that the line has reached. The first station
    /// with an index lies on that point.
    std::size_t point = 0;
};

}  // namespace karst
