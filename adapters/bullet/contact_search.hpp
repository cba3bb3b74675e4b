#pragma once

#include <vector>

#include "contact_point.hpp"
#include "static_mesh.hpp"

namespace karst::bullet {

/// Finds where a body touches the ground, or will in this step. The solver lets a contact with a
/// gap close that and no more, so a fast body stops at the surface.
class ContactSearch {
public:
    ContactSearch(const StaticMesh& ground, const Sweep& sweep) : ground_(ground), sweep_(sweep) {}

    /// Of a convex shape, or a compound of those.
    std::vector<ContactPoint> find(const btCollisionShape& shape, const btTransform& place);

private:
    struct Facet {
        std::size_t triangle = 0;
        Corners corners;
        Extent box;
        btVector3 normal{0, 0, 0};  ///< Zero until a convex shape comes near.
        Corners sides =
            {};  ///< For each edge, the unit vector in the plane that points out over it.

        /// Says whether it has an area.
        bool prepare();
        double height(const btVector3& point) const { return normal.dot(point - corners[0]); }
        bool lies_under(const btVector3& point) const;
    };

    Extent reach_of(const Extent& box) const {
        return box.swept(sweep_.motion).widened(sweep_.slack + touching);
    }
    void add(const btCollisionShape& shape, const btTransform& place);
    void add_convex(const btConvexShape& shape, const btTransform& place);
    void meet(Facet& facet);
    /// The furthest point that way, without the margin.
    btVector3 support(const btVector3& direction) const;
    bool add_point(const Facet& facet, const btVector3& point);
    void add_nearest(const Facet& facet, double lowest);
    void add_overlap(const Facet& facet, double lowest);
    void keep(const Facet& facet, const btVector3& point, const btVector3& normal, double gap);

    const StaticMesh& ground_;
    Sweep sweep_;
    std::vector<Facet> facets_;  ///< Near the whole body.
    std::vector<ContactPoint> contacts_;

    // The convex shape at hand.
    const btConvexShape* shape_ = nullptr;
    btTransform place_ = btTransform::getIdentity();
    btVector3 middle_{0, 0, 0};
    double margin_ = 0;
    std::vector<btVector3> vertices_;  ///< If it is a hull.
};

}  // namespace karst::bullet
