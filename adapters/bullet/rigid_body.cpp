#include "rigid_body.hpp"

#include <algorithm>

namespace karst::bullet {
namespace {

/// Metres around each hull. Within them a contact needs no search for the depth of an overlap.
constexpr double hull_margin = 0.01;
/// A splinter that turns more easily than this about its length never settles.
constexpr double least_moment_share = 0.02;

}  // namespace

RigidBody::RigidBody(const Body& body)
    : id_(body.id), layer_(body.collision_layer), mass_(body.mass) {
    const auto [xx, yy, zz] = body.moments;
    const auto [yz, zx, xy] = body.products;
    btMatrix3x3 tensor(xx, xy, zx, xy, yy, yz, zx, yz, zz), axes;
    tensor.diagonalize(axes, 1e-9, 32);
    frame_ = btTransform(axes, to_bullet(body.centre));
    moments_ = {tensor[0][0], tensor[1][1], tensor[2][2]};
    const double least = std::max(moments_[moments_.maxAxis()] * least_moment_share,
                                  mass_ * hull_margin * hull_margin);
    moments_.setMax({least, least, least});

    double largest = -1;
    for (const std::vector<Vec3>& points : body.hulls) {
        if (points.empty()) continue;
        btConvexHullShape& hull = *hulls_.emplace_back(std::make_unique<btConvexHullShape>());
        btVector3 sum(0, 0, 0), min, max;
        for (const Vec3& point : points) {
            const btVector3 own = frame_.invXform(to_bullet(point));
            hull.addPoint(own, false);
            sum += own;
        }
        hull.setMargin(hull_margin);
        hull.recalcLocalAabb();
        compound_.addChildShape(btTransform::getIdentity(), &hull);
        hull.getAabb(btTransform::getIdentity(), min, max);
        const btVector3 size = max - min;
        if (size.x() * size.y() * size.z() <= largest) continue;
        largest = size.x() * size.y() * size.z();
        main_hull_ = &hull;
        core_ = sum / static_cast<double>(points.size());
    }
    rigid_.setCollisionShape(hulls_.size() == 1 ? static_cast<btCollisionShape*>(hulls_[0].get())
                                                : &compound_);
    rigid_.setFriction(friction_factor(body.friction));
    rigid_.setDamping(0, 0.3);
    rigid_.setSleepingThresholds(0.15, 0.3);
    give_role(rigid_, body.is_cosmetic ? Role::debris : Role::rock);
}

void RigidBody::set_state(const BodyState& state) {
    mode_ = state.mode;
    const bool moves = mode_ == BodyState::Mode::moving;
    const btVector3 none(0, 0, 0);
    rigid_.setMassProps(is_held() ? 0 : mass_, is_held() ? none : moments_);
    rigid_.setLinearVelocity(moves ? to_bullet(state.velocity) : none);
    rigid_.setAngularVelocity(moves ? to_bullet(state.spin) : none);
    rigid_.setCenterOfMassTransform(to_bullet(state.transform) * frame_);
    rigid_.forceActivationState(moves ? ACTIVE_TAG : ISLAND_SLEEPING);
    rigid_.setDeactivationTime(moves ? 0 : BT_LARGE_FLOAT);
}

std::optional<BodyState> RigidBody::take_news() {
    using Mode = BodyState::Mode;
    if (is_held() || (mode_ == Mode::resting && !rigid_.isActive())) return std::nullopt;
    mode_ = rigid_.isActive() ? Mode::moving : Mode::resting;
    BodyState state{
        id_, to_transform(rigid_.getWorldTransform() * frame_.inverse()), {}, {}, mode_};
    if (mode_ == Mode::moving) {
        state.velocity = to_offset(rigid_.getLinearVelocity());
        state.spin = to_offset(rigid_.getAngularVelocity());
    }
    return state;
}

}  // namespace karst::bullet
