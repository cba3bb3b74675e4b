#pragma once

#include <vector>

#include "rigid_body.hpp"

namespace karst::bullet {

/// An iterative solver cannot pass the force of a heavy body through a light one, which is then
/// pressed into its neighbours. So while the solver runs, a body that is pinched between a much
/// heavier one and something fixed has more inertia. Its weight stays, and so do the forces at
/// rest.
class PinchedBodies {
public:
    void before_solving(btCollisionWorld& world, double seconds);
    void after_solving();

private:
    /// One side of a contact.
    struct Touch {
        int other;         ///< Bullet's index of the object.
        btVector3 normal;  ///< Toward the one that is touched.
        int next;          ///< That one's next touch, or -1.
    };
    struct Object {
        int first_touch = -1;
        double mass = 0;  ///< That it needs, if that is more than its own.
        int searched_for = -1;
        bool is_braced = false;
    };
    struct Squeeze {
        int light;
        btVector3 push;
        double mass;
    };

    void find_squeezes(btDispatcher& dispatcher, double seconds);
    void list_touches(btDispatcher& dispatcher);
    /// Whether something fixed stops the object from giving way to a push, through any others.
    bool brace(btCollisionObjectArray& all, int object, const btVector3& push, int squeeze,
               int depth);

    std::vector<Squeeze> squeezes_;
    std::vector<Touch> touches_;
    std::vector<Object> objects_;
    std::vector<RigidBody*> pinched_;
    bool were_any_pinched_ = false;
};

}  // namespace karst::bullet
