#include "joints.hpp"

namespace karst::bullet {
namespace {

template <class Joint>
void refit_frames(btTypedConstraint& joint, const btTransform& a, const btTransform& b) {
    auto& typed = static_cast<Joint&>(joint);
    typed.setFrames(a * typed.getFrameOffsetA(), b * typed.getFrameOffsetB());
}

}  // namespace

void refit_joint(btTypedConstraint& joint, const btRigidBody& body, const btTransform& change) {
    if (&joint.getRigidBodyA() != &body && &joint.getRigidBodyB() != &body) return;
    const btTransform& a = &joint.getRigidBodyA() == &body ? change : btTransform::getIdentity();
    const btTransform& b = &joint.getRigidBodyB() == &body ? change : btTransform::getIdentity();
    switch (joint.getConstraintType()) {
        case POINT2POINT_CONSTRAINT_TYPE: {
            auto& ball = static_cast<btPoint2PointConstraint&>(joint);
            ball.setPivotA(a * ball.getPivotInA());
            ball.setPivotB(b * ball.getPivotInB());
            return;
        }
        case GEAR_CONSTRAINT_TYPE: {
            auto& gear = static_cast<btGearConstraint&>(joint);
            btVector3 axis_a = a.getBasis() * gear.getAxisA(),
                      axis_b = b.getBasis() * gear.getAxisB();
            gear.setAxisA(axis_a);
            gear.setAxisB(axis_b);
            return;
        }
        case HINGE_CONSTRAINT_TYPE: return refit_frames<btHingeConstraint>(joint, a, b);
        case CONETWIST_CONSTRAINT_TYPE: return refit_frames<btConeTwistConstraint>(joint, a, b);
        case SLIDER_CONSTRAINT_TYPE: return refit_frames<btSliderConstraint>(joint, a, b);
        case D6_CONSTRAINT_TYPE:
        case D6_SPRING_CONSTRAINT_TYPE: return refit_frames<btGeneric6DofConstraint>(joint, a, b);
        case FIXED_CONSTRAINT_TYPE:
        case D6_SPRING_2_CONSTRAINT_TYPE:
            return refit_frames<btGeneric6DofSpring2Constraint>(joint, a, b);
        default: return;
    }
}

}  // namespace karst::bullet
