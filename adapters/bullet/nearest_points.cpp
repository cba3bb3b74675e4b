#include "nearest_points.hpp"

#include <algorithm>

namespace karst::bullet {
namespace {

/// A point between some corners of a simplex.
struct Blend {
    std::array<double, 4> weights{};
    btVector3 point{0, 0, 0};
    double square = BT_LARGE_FLOAT;  ///< Of its distance from the origin.
};

using Points = std::array<btVector3, 4>;

void keep_nearer(Blend& best, const Blend& other) {
    if (other.square < best.square) best = other;
}

Blend nearest_on_edge(const Points& points, std::size_t a, std::size_t b) {
    const btVector3 way = points[b] - points[a];
    const double square = way.length2();
    const double share = square > 0 ? std::clamp(-points[a].dot(way) / square, 0.0, 1.0) : 0;
    Blend blend{.point = points[a] + way * share};
    blend.weights[a] = 1 - share;
    blend.weights[b] += share;
    blend.square = blend.point.length2();
    return blend;
}

Blend nearest_on_face(const Points& points, const std::array<std::size_t, 3>& face) {
    const btVector3 normal =
        (points[face[1]] - points[face[0]]).cross(points[face[2]] - points[face[0]]);
    const double area = normal.length2();
    Blend inside, best;
    bool is_inside = true;
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t from = face[(i + 1) % 3], to = face[(i + 2) % 3];
        const double weight = area > 1e-24 ? normal.dot(points[from].cross(points[to])) / area : -1;
        inside.weights[face[i]] = weight;
        if (weight >= 0) continue;
        is_inside = false;
        keep_nearer(best, nearest_on_edge(points, from, to));
    }
    if (!is_inside) return best;
    inside.point = normal * (normal.dot(points[face[0]]) / area);
    inside.square = inside.point.length2();
    return inside;
}

/// Only the faces at the newest corner can be nearer than before. It has no point if the origin
/// lies inside.
Blend nearest_on_solid(const Points& points) {
    Blend best;
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t a = (i + 1) % 3, b = (i + 2) % 3;
        const btVector3 normal = (points[a] - points[3]).cross(points[b] - points[3]);
        const double inward = normal.dot(points[i] - points[3]);
        if (inward * normal.dot(points[3]) >= 0 || std::abs(inward) < 1e-15)
            keep_nearer(best, nearest_on_face(points, {3, a, b}));
    }
    return best;
}

}  // namespace

bool Simplex::add(const btVector3& on_body, const btVector3& on_other) {
    corners_[size_++] = {on_body - on_other, on_body};
    Points points;
    for (std::size_t i = 0; i < size_; ++i) points[i] = corners_[i].point;
    const Blend blend = size_ <= 2   ? nearest_on_edge(points, 0, size_ - 1)
                        : size_ == 3 ? nearest_on_face(points, {0, 1, 2})
                                     : nearest_on_solid(points);
    if (blend.square == BT_LARGE_FLOAT) return false;
    nearest_ = blend.point;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
        if (blend.weights[i] <= 0) continue;
        weights_[kept] = blend.weights[i];
        corners_[kept++] = corners_[i];
    }
    size_ = kept;
    return true;
}

NearestPoints Simplex::points() const {
    btVector3 on_body(0, 0, 0);
    for (std::size_t i = 0; i < size_; ++i) on_body += corners_[i].on_body * weights_[i];
    return {NearestPoints::Kind::apart, on_body, on_body - nearest_};
}

}  // namespace karst::bullet
