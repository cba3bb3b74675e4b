#pragma once

#include <karst/viewer.hpp>

#include "foliage/plots.hpp"

namespace karst::detail {

/// What one viewer wants of one type, in the voxels of its volume. A reach of 0 wants nothing.
struct FoliageRange {
    Vec3 eye;
    double visuals = 0, collision = 0;

    static FoliageRange of(const ViewerDef& viewer, const FoliageSampler& species,
                           bool has_visuals);
    bool empty() const { return visuals == 0 && collision == 0; }
};

/// The plots of one type that one viewer holds, and the survey that keeps them around it.
class ViewerPlots {
public:
    explicit ViewerPlots(const FoliageSampler& species) : species_(&species) {}

    /// Whether it would have nothing to do with that wish.
    bool fulfils(const FoliageRange& wish) const;
    bool is_settled() const { return fulfils(wish_); }
    /// Whether it holds nothing and wants nothing.
    bool is_void() const { return wish_.empty() && is_settled(); }

    void wish(const FoliageRange& wish) { wish_ = wish; }
    /// Says that there may be plots which the last survey had no reason to hold.
    void doubt() { is_in_doubt_ = true; }
    void step(Plots& plots);

private:
    bool is_surveying() const { return !survey_.done() || !leaving_.empty(); }
    /// A viewer may stray this far from a survey, which reaches further by as much.
    double leeway() const { return species_->plot_side() / 4.0; }
    double distance_to_plants(const PlotBox& box) const;
    bool reaches(double reach, double distance) const;
    void begin_survey();

    const FoliageSampler* species_;
    FoliageRange wish_, surveyed_;
    bool is_in_doubt_ = false;
    BoxWalker<PlotSpace> survey_;
    std::vector<PlotReference> held_;
    std::vector<PlotReference>
        leaving_;  ///< Of the survey before. They go last, so that no plot blinks.
};

}  // namespace karst::detail
