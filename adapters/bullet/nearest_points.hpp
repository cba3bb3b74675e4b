#pragma once

#include <array>
#include <span>
#include <utility>

#include "contact_point.hpp"

namespace karst::bullet {

/// Where two convex shapes are nearest to each other.
struct NearestPoints {
    enum class Kind { apart, out_of_reach, overlapping };

    Kind kind;
    btVector3 on_body{0, 0, 0}, on_other{0, 0, 0};  ///< If they are apart.
};

/// Up to four points of the difference of two shapes, and the nearest to the origin between them.
class Simplex {
public:
    /// False if the origin then lies inside.
    bool add(const btVector3& on_body, const btVector3& on_other);

    const btVector3& nearest() const { return nearest_; }
    NearestPoints points() const;

private:
    struct Corner {
        btVector3 point, on_body;
    };

    std::array<Corner, 4> corners_;
    std::array<double, 4> weights_{};
    std::size_t size_ = 0;
    btVector3 nearest_{0, 0, 0};
};

/// Of points that are not none.
inline const btVector3& furthest_of(std::span<const btVector3> points, const btVector3& direction) {
    const btVector3* furthest = points.data();
    double reach = -BT_LARGE_FLOAT;
    for (const btVector3& point : points) {
        const double along = direction.dot(point);
        furthest = along > reach ? &point : furthest;
        reach = std::max(reach, along);
    }
    return *furthest;
}

/// The GJK algorithm. `body` and `other` give their furthest point in a direction, and `guess`
/// leads from the other to the body. Most pairs cannot meet in this step, and it stops at the first
/// axis that shows so, which Bullet's own does not.
template <class Body, class Other>
NearestPoints find_nearest(const Body& body, const Other& other, btVector3 guess, double margin,
                           const Sweep& sweep) {
    constexpr int most_rounds = 32;
    constexpr double accuracy = 1e-7, least_distance = 1e-6;  // Metres.
    Simplex simplex;
    btVector3 axis = guess.safeNormalize();
    double distance = BT_LARGE_FLOAT;
    for (int round = 0; round < most_rounds; ++round) {
        const btVector3 on_body = body(-axis), on_other = other(axis);
        const double gap = axis.dot(on_body - on_other);
        if (gap - margin > sweep.reach(axis)) return {NearestPoints::Kind::out_of_reach};
        if (distance - gap < accuracy) break;
        if (!simplex.add(on_body, on_other)) return {NearestPoints::Kind::overlapping};
        const double before = std::exchange(distance, simplex.nearest().length());
        if (distance < least_distance) return {NearestPoints::Kind::overlapping};
        if (distance >= before) break;
        axis = simplex.nearest() / distance;
    }
    return simplex.points();
}

}  // namespace karst::bullet
