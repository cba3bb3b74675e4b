#include "structure/bond_section.hpp"

#include <algorithm>
#include <cmath>

namespace karst::detail {
namespace {

/// In a beam that is only twisted, the stress flows round the section, and is this much less.
constexpr double share_of_pure_twist = 0.65;
constexpr std::array<std::array<int, 2>, 8> outline_ways = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

}  // namespace

void FaceSums::widen(int p, int q) {
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const auto [way_p, way_q] = outline_ways[i];
        if (count == 0 || (p - outline[i][0]) * way_p + (q - outline[i][1]) * way_q > 0)
            outline[i] = {static_cast<std::int8_t>(p), static_cast<std::int8_t>(q)};
    }
}

void FaceSums::add(const FaceSums& other, int from_p, int from_q) {
    for (const auto& [p, q] : other.outline) widen(from_p + p, from_q + q);
    count += other.count;
    sum_p += other.sum_p + from_p * other.count;
    sum_q += other.sum_q + from_q * other.count;
    sum_pp += other.sum_pp + from_p * (2 * other.sum_p + from_p * other.count);
    sum_qq += other.sum_qq + from_q * (2 * other.sum_q + from_q * other.count);
    sum_pq += other.sum_pq + from_p * other.sum_q + from_q * (other.sum_p + from_p * other.count);
}

void FaceSums::add(int p, int q) {
    widen(p, q);
    ++count;
    sum_p += p;
    sum_q += q;
    sum_pp += p * p;
    sum_pq += p * q;
    sum_qq += q * q;
}

BondSection::BondSection(const FaceSums& faces, Vec3 first, Vec3 step_p, Vec3 step_q, Vec3 normal,
                         double length)
    : faces_(faces),
      first_(first),
      normal_(normal),
      step_p_(step_p),
      step_q_(step_q),
      area_(faces.count * dot(step_p, step_p)),
      length_(length),
      mean_p_(1.0 * faces.sum_p / faces.count),
      mean_q_(1.0 * faces.sum_q / faces.count),
      // A twelfth is each face's own second moment.
      variance_p_(1.0 * faces.sum_pp / faces.count - mean_p_ * mean_p_ + 1.0 / 12),
      variance_q_(1.0 * faces.sum_qq / faces.count - mean_q_ * mean_q_ + 1.0 / 12),
      covariance_(1.0 * faces.sum_pq / faces.count - mean_p_ * mean_q_) {
    centre_ = first + step_p * mean_p_ + step_q * mean_q_;
}

std::array<BondSection::Mode, 6> BondSection::modes() const {
    const double stiffness = area_ / length_;
    const Vec3 opens_p = cross(step_p_, normal_);
    const Vec3 opens_q = cross(step_q_, normal_);
    const double determinant = variance_p_ * variance_q_ - covariance_ * covariance_;
    // With the polar moment, a thin plate would be far too stiff wherever it is twisted.
    const double torsion = determinant / (variance_p_ + variance_q_) * dot(step_p_, step_p_);
    return {{{six_of({1, 0, 0}, {}), stiffness},
             {six_of({0, 1, 0}, {}), stiffness},
             {six_of({0, 0, 1}, {}), stiffness},
             {six_of({}, opens_p + opens_q * (covariance_ / variance_p_)), stiffness * variance_p_},
             {six_of({}, opens_q), stiffness * determinant / variance_p_},
             {six_of({}, normal_), stiffness * torsion}}};
}

BondSection BondSection::with(const BondSection& other) const {
    const Vec3 offset = (other.first_ - first_) / dot(step_p_, step_p_);
    FaceSums faces = faces_;
    faces.add(other.faces_, static_cast<int>(std::lround(dot(offset, step_p_))),
              static_cast<int>(std::lround(dot(offset, step_q_))));
    return {faces, first_, step_p_, step_q_, normal_, length_};
}

Vector6 BondSection::load_under(const Vector6& motion) const {
    Vector6 load{};
    for (const Mode& mode : modes())
        add_scaled(load, mode.direction, mode.stiffness * inner(mode.direction, motion));
    return load;
}

StressShare BondSection::stress_under(const Vector6& load, const Strength& strength,
                                      double slant) const {
    const Vec3 traction = linear_part(load) / (area_ * pascals_per_megapascal);
    const Vec3 moment =
        angular_part(load) / (area_ * pascals_per_megapascal * dot(step_p_, step_p_));
    const double mean = dot(traction, normal_);
    const double shear = length(traction - normal_ * mean);

    const double about_p = dot(moment, cross(step_p_, normal_));
    const double about_q = dot(moment, cross(step_q_, normal_));
    const double determinant = variance_p_ * variance_q_ - covariance_ * covariance_;
    const double slope_p = (about_p * variance_q_ - about_q * covariance_) / determinant;
    const double slope_q = (about_q * variance_p_ - about_p * covariance_) / determinant;
    double most = mean;
    double least = mean;
    for (const auto& [p, q] : faces_.outline) {
        const double there = mean + slope_p * (p - mean_p_) + slope_q * (q - mean_q_);
        most = std::max(most, there);
        least = std::min(least, there);
    }
    const double to_corner = (std::abs(slope_p) + std::abs(slope_q)) / 2;
    const double pull = std::max(most + to_corner, 0.0);
    const double pressure = std::max(to_corner - least, 0.0);

    const double half_sum = (variance_p_ + variance_q_) / 2;
    const double half_gap = (variance_p_ - variance_q_) / 2;
    const double narrow = half_sum - std::sqrt(half_gap * half_gap + covariance_ * covariance_);
    const double twist = std::abs(dot(moment, normal_)) * length(step_p_) * std::sqrt(3 / narrow);

    // A section that lies askew in a beam sees some of the beam's stress as shear or twist. The sum
    // of von Mises gives it back whole, to within 12% at any angle. Bending in the plane of
    // the slant leaves no such trace, and is less by the square of the cosine.
    const auto whole = [&](double normal, double along) {
        return std::max(std::sqrt(normal * normal + 3 * along * along),
                        normal * (1 + slant * slant));
    };
    const double askew = std::min(twist + std::clamp(mean, 0.0, shear), pull);
    const double of_tension =
        std::max(whole(pull, askew), twist * share_of_pure_twist - pressure) / strength.tension;
    // Rock yields before it is crushed, so a load that is a little off centre evens out. This is
    // the plastic limit of a rectangle.
    const double axial = std::max(-mean, 0.0);
    const double bending = (pressure - axial) / 3;
    const double crush = bending + std::sqrt(bending * bending + axial * axial);
    const double of_compression = whole(crush, std::min(axial, shear)) / strength.compression;
    // Sliding, by the Mohr-Coulomb line that touches both strengths.
    const double mixed = std::sqrt(strength.tension * strength.compression);
    const double friction = std::max(strength.compression - strength.tension, 0.0) / (2 * mixed);
    const double of_sliding = (shear + friction * std::min(mean, 0.0)) / (mixed / 2);
    if (of_compression > std::max(of_tension, of_sliding))
        return {of_compression, Stress::compression};
    return {std::max(of_tension, of_sliding), Stress::tension};
}

}  // namespace karst::detail
