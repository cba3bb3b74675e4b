#pragma once

#include "conversions.hpp"

namespace karst::bullet {

/// Keeps a joint where it is on a body whose own space has changed. `change` takes a point from the
/// old space to the new. A joint that is not on the body, or is of the game's own type, stays.
void refit_joint(btTypedConstraint& joint, const btRigidBody& body, const btTransform& change);

}  // namespace karst::bullet
