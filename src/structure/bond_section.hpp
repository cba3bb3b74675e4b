#pragma once

#include <cstdint>

#include <karst/material.hpp>
#include <karst/structure.hpp>

#include "structure/matrix6.hpp"

namespace karst::detail {

inline constexpr double pascals_per_megapascal = 1e6;

/// Sums up faces of voxels that lie in one plane. `p` and `q` count voxels along that plane.
struct FaceSums {
    void add(int p, int q);
    /// Adds those of `other`, whose `p` and `q` count from that place.
    void add(const FaceSums& other, int from_p, int from_q);

    int count = 0;
    int sum_p = 0, sum_q = 0, sum_pp = 0, sum_pq = 0, sum_qq = 0;
    /// The furthest faces in eight directions, where bending strains the rock most.
    std::array<std::array<std::int8_t, 2>, 8> outline{};

private:
    void widen(int p, int q);
};

/// A stress as a share of the strength that it comes nearer to.
struct StressShare {
    double share = 0;
    Stress stress = Stress::tension;
};

/// The flat area through which two cells are joined, as a bed of springs between two rigid bodies.
/// All rock is equally stiff, so a displacement is given times Young's modulus.
class BondSection {
public:
    /// The springs resist a relative motion `m` at the centre with the load
    /// `direction` × `stiffness` × (`direction` · `m`).
    struct Mode {
        Vector6 direction;
        double stiffness;
    };

    /// Face (p, q) has its centre at `first` + p × `step_p` + q × `step_q`. The normal points to
    /// the second cell, and `length` is that of the rock which the springs stand for.
    BondSection(const FaceSums& faces, Vec3 first, Vec3 step_p, Vec3 step_q, Vec3 normal,
                double length);

    Vec3 centre() const { return centre_; }
    Vec3 normal() const { return normal_; }
    double area() const { return area_; }
    std::array<Mode, 6> modes() const;
    /// Together with another that lies close by in the same plane of the same grid.
    BondSection with(const BondSection& other) const;

    /// What the springs pass to the first cell, when the second has moved so against it.
    Vector6 load_under(const Vector6& motion) const;
    /// The greatest on the section, under a load about its centre. `slant` is the tangent of the
    /// angle between its normal and the beam that it cuts, or 0 if that is not known.
    StressShare stress_under(const Vector6& load, const Strength& strength, double slant) const;

private:
    FaceSums faces_;
    Vec3 first_, centre_, normal_, step_p_, step_q_;
    double area_, length_;
    double mean_p_, mean_q_;
    double variance_p_, variance_q_, covariance_;  ///< The second moments over the area, in voxels.
};

}  // namespace karst::detail
