#pragma once

#include <limits>
#include <span>
#include <vector>

#include <karst/spline.hpp>

#include "ground/heights.hpp"

namespace karst::detail {

/// A spline as one vertical line meets it, in metres.
struct SplineColumn {
    double edge = 0;  ///< How far outside the bed the line is. Negative on the bed.
    double half_width = 0;
    double level = 0;  ///< The height of the middle line abreast of it.

    friend bool operator==(const SplineColumn&, const SplineColumn&) = default;
};

/// The heights at which splines can change the ground of an area. By default there are none.
struct SplineExtent {
    static constexpr double endless = std::numeric_limits<double>::infinity();

    double fill_top = -endless;
    double cut_bottom = endless, cut_top = -endless;

    bool is_empty() const { return fill_top == -endless; }
    void add(const SplineExtent& other);
};

/// The form of one spline, in metres from its volume's centre and so for any level of detail.
class SplineShape {
public:
    /// Row after row along X. One is empty if it lies too far from the bed.
    using Columns = std::vector<std::optional<SplineColumn>>;

    SplineShape(Spline def, std::vector<SplineStation> stations);

    const Spline& def() const { return def_; }
    const std::vector<SplineStation>& stations() const { return stations_; }
    /// Whether equal columns of the two make equal ground.
    bool has_profile_of(const SplineShape& other) const;

    /// Holds every column up to `margin` beyond the banks.
    SplineExtent extent_in(const Area& area, double margin) const;
    /// Those up to `cutoff` from the bed. Both lists rise. A column does not depend on the others
    /// that are asked for.
    Columns columns(std::span<const double> xs, std::span<const double> zs, double cutoff) const;
    /// Empty unless it is within `leeway` of the bed.
    std::optional<SplineColumn> column_on_bed(double x, double z, double leeway) const;

    /// The height of the bed, or beside it that of its edge.
    double bed_at(const SplineColumn& column) const;
    /// How far a bank has left that height, up for a cut and down for a fill.
    double bank_at(double edge) const;

private:
    struct Segment {
        Vec3 start, heading;  ///< The heading is 1 long on the level, so its Y is the grade.
        double length = 0;
        double half_width = 0, widening = 0;  ///< At its start, and for each metre on.
        double least = 0, most = 0;           ///< How far along it its grade is carried on.

        SplineColumn at(double x, double z) const;
    };
    /// Holds the beds and the heights of some segments.
    struct Node {
        Area area;
        double low = 0, high = 0;
    };

    Node build(std::size_t node, std::size_t first, std::size_t end);
    /// Calls `visit(node, first, end, gap)` for the nodes within `reach` of the area, and goes on
    /// into a node's halves if it gives true.
    template <class Visit>
    void descend(const Area& area, double reach, Visit& visit, std::size_t node, std::size_t first,
                 std::size_t end) const;
    /// Those that have a say in any column of the area that is within `cutoff` of the bed.
    std::vector<const Segment*> segments_for(const Area& area, double cutoff) const;

    Spline def_;
    std::vector<SplineStation> stations_;
    double bank_grade_;
    std::vector<Segment> segments_;
    std::vector<Node> tree_;  ///< The halves of node n are 2n + 1 and 2n + 2.
};

}  // namespace karst::detail
