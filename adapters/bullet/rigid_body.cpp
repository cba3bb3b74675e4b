#include "rigid_body.hpp"

#include <algorithm>

namespace karst::bullet {
namespace {

/// A splinter that turns more easily than this about its length never settles.
constexpr double least_moment_share = 0.02;

}  // namespace

RigidBody::RigidBody(const Body& body) : btRigidBody(0, nullptr, nullptr), id_(body.id) {
    setDamping(0, 0.3);
    setSleepingThresholds(0.15, 0.3);
    reshape(body);
}

btTransform RigidBody::reshape(const Body& body) {
    const btTransform old_frame = frame_;
    layer_ = body.collision_layer;
    solver_mass = mass_ = body.mass;
    const auto [xx, yy, zz] = body.moments;
    const auto [yz, zx, xy] = body.products;
    btMatrix3x3 tensor(xx, xy, zx, xy, yy, yz, zx, yz, zz), axes;
    tensor.diagonalize(axes, 1e-9, 32);
    frame_ = btTransform(axes, to_bullet(body.centre));
    moments_ = {tensor[0][0], tensor[1][1], tensor[2][2]};
    const double least = std::max(moments_[moments_.maxAxis()] * least_moment_share,
                                  mass_ * hull_margin * hull_margin);
    moments_.setMax({least, least, least});

    set_hulls(body);
    setFriction(friction_factor(body.friction));
    give_role(*this, body.is_cosmetic ? Role::debris : Role::rock);
    return frame_.inverseTimes(old_frame);
}

void RigidBody::set_hulls(const Body& body) {
    compound_ = std::make_unique<btCompoundShape>(false);
    hulls_.clear();
    radius_ = 0;
    double largest = -1;
    for (const std::vector<Vec3>& points : body.hulls) {
        if (points.empty()) continue;
        auto& [hull, box] = hulls_.emplace_back(
            Hull{std::make_unique<btConvexHullShape>(), {{0, 0, 0}, {0, 0, 0}}});
        btVector3 sum(0, 0, 0);
        for (const Vec3& point : points) {
            const btVector3 own = frame_.invXform(to_bullet(point));
            hull->addPoint(own, false);
            sum += own;
            radius_ = std::max(radius_, own.length() + hull_margin);
        }
        hull->setMargin(hull_margin);
        hull->recalcLocalAabb();
        compound_->addChildShape(btTransform::getIdentity(), hull.get());
        hull->getAabb(btTransform::getIdentity(), box.min, box.max);
        const btVector3 size = box.max - box.min;
        if (size.x() * size.y() * size.z() <= largest) continue;
        largest = size.x() * size.y() * size.z();
        main_hull_ = hull.get();
        core_ = sum / static_cast<double>(points.size());
    }
    setCollisionShape(hulls_.size() == 1 ? static_cast<btCollisionShape*>(hulls_[0].shape.get())
                                         : compound_.get());
}

void RigidBody::set_state(const BodyState& state) {
    mode_ = state.mode;
    const bool moves = mode_ == BodyState::Mode::moving;
    const btVector3 none(0, 0, 0);
    setMassProps(is_held() ? 0 : mass_, is_held() ? none : moments_);
    setLinearVelocity(moves ? to_bullet(state.velocity) : none);
    setAngularVelocity(moves ? to_bullet(state.spin) : none);
    setCenterOfMassTransform(to_bullet(state.transform) * frame_);
    forceActivationState(moves ? ACTIVE_TAG : ISLAND_SLEEPING);
    setDeactivationTime(moves ? 0 : BT_LARGE_FLOAT);
}

void RigidBody::set_inertial_mass(double mass) {
    setMassProps(mass, moments_ * (mass / mass_));
    updateInertiaTensor();
}

std::optional<BodyState> RigidBody::take_news() {
    using Mode = BodyState::Mode;
    if (is_held() || (mode_ == Mode::resting && !isActive())) return std::nullopt;
    mode_ = isActive() ? Mode::moving : Mode::resting;
    BodyState state{id_, to_transform(getWorldTransform() * frame_.inverse()), {}, {}, mode_};
    if (mode_ == Mode::moving) {
        state.velocity = to_offset(getLinearVelocity());
        state.spin = to_offset(getAngularVelocity());
    }
    return state;
}

}  // namespace karst::bullet
