#pragma once

#include <vector>

#include "static_mesh.hpp"

namespace karst::bullet {

/// Metres within which two things count as touching.
inline constexpr double touching = 0.02;

/// In the space of the ground.
struct Contact {
    btVector3 point;   ///< On the body.
    btVector3 normal;  ///< Out of the ground.
    double gap = 0;    ///< Negative where they overlap.
    std::size_t triangle = 0;
    double impulse = 0;  ///< That it bore in the last step.
};

/// Finds where a body touches the ground, or will in this step. The solver lets a contact with a
/// gap close that and no more, so a fast body stops at the surface.
class ContactSearch {
public:
    /// The body moves by `motion`, and none of its points by over `slack` besides.
    ContactSearch(const StaticMesh& ground, const btVector3& motion, double slack)
        : ground_(ground), motion_(motion), slack_(slack + touching) {}

    /// Of a convex shape, or a compound of those.
    void add(const btCollisionShape& shape, const btTransform& place);
    std::vector<Contact> take() { return std::move(contacts_); }

private:
    struct Facet;

    void add_convex(const btConvexShape& shape, const btTransform& place);
    void meet(std::size_t triangle, const Corners& corners);
    /// The furthest point that way, without the margin.
    btVector3 support(const btVector3& direction) const;
    bool add_point(const Facet& facet, const btVector3& point);
    void add_nearest(const Facet& facet, double lowest);
    void add_overlap(const Facet& facet, const btConvexShape& triangle, double lowest);
    void keep(const Facet& facet, const btVector3& point, const btVector3& normal, double gap);

    const StaticMesh& ground_;
    btVector3 motion_;
    double slack_;
    std::vector<Contact> contacts_;

    // The convex shape at hand.
    const btConvexShape* shape_ = nullptr;
    btTransform place_ = btTransform::getIdentity();
    btVector3 middle_{0, 0, 0};
    double margin_ = 0;
    std::vector<btVector3> vertices_;  ///< If it is a hull.
};

}  // namespace karst::bullet
