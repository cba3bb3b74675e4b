#pragma once

#include <vector>

#include "contact_point.hpp"
#include "rigid_body.hpp"

namespace karst::bullet {

/// Finds where one of Karst's bodies touches another, or will in this step. `place` is that of the
/// first in the space of the second.
std::vector<ContactPoint> find_hull_contacts(const RigidBody& body, const btTransform& place,
                                             const RigidBody& other, const Sweep& sweep);

}  // namespace karst::bullet
