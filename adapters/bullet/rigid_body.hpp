#pragma once

#include <karst/physics.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "conversions.hpp"

namespace karst::bullet {

/// One of Karst's bodies. Bullet has it at its centre of mass, along its principal axes.
class RigidBody {
public:
    /// The body has a hull with a point, and a mass above 0.
    explicit RigidBody(const Body& body);

    btRigidBody& rigid() { return rigid_; }
    std::uint32_t layer() const { return layer_; }
    bool is_held() const { return mode_ == BodyState::Mode::held; }
    /// A point that is well inside it, which the centre of an arch is not.
    btVector3 core() const { return rigid_.getWorldTransform() * core_; }
    /// The hull that the core is in.
    const btConvexShape& main_hull() const { return *main_hull_; }

    /// It must be out of Bullet's world if this begins or ends its being held.
    void set_state(const BodyState& state);
    /// Its state, if it moves or has come to rest since the last call.
    std::optional<BodyState> take_news();

private:
    VolumeId id_;
    std::uint32_t layer_;
    double mass_;
    btVector3 moments_, core_{0, 0, 0};
    btTransform frame_;  ///< From Bullet's space for it to the volume's.
    BodyState::Mode mode_ = BodyState::Mode::held;
    std::vector<std::unique_ptr<btConvexHullShape>> hulls_;
    const btConvexShape* main_hull_ = nullptr;
    btCompoundShape compound_{false};
    btRigidBody rigid_{0, nullptr, nullptr};
};

}  // namespace karst::bullet
