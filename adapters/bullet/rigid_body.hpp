#pragma once

#include <karst/physics.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "triangle_tree.hpp"

namespace karst::bullet {

/// Metres around each hull. Within them a contact needs no search for the depth of an overlap.
inline constexpr double hull_margin = 0.01;

/// One of Karst's bodies. Bullet has it at its centre of mass, along its principal axes.
class RigidBody final : public btRigidBody {
public:
    struct Hull {
        std::unique_ptr<btConvexHullShape> shape;
        Extent box;

        std::span<const btVector3> points() const {
            return {shape->getUnscaledPoints(), static_cast<std::size_t>(shape->getNumPoints())};
        }
    };

    /// The body has a hull with a point, and a mass above 0.
    explicit RigidBody(const Body& body);

    /// Null if the object is something else.
    static const RigidBody* of(const btCollisionObject& object) {
        return is_volume(object) ? static_cast<const RigidBody*>(&object) : nullptr;
    }
    static RigidBody* of(btCollisionObject& object) {
        return is_volume(object) ? static_cast<RigidBody*>(&object) : nullptr;
    }

    VolumeId id() const { return id_; }
    std::uint32_t layer() const { return layer_; }
    double mass() const { return mass_; }
    /// Metres around its centre of mass.
    double radius() const { return radius_; }
    bool is_held() const { return mode_ == BodyState::Mode::held; }
    std::span<const Hull> hulls() const { return hulls_; }
    /// A point that is well inside it, which the centre of an arch is not.
    btVector3 core() const { return getWorldTransform() * core_; }
    /// The hull that the core is in.
    const btConvexShape& main_hull() const { return *main_hull_; }

    /// It must be out of Bullet's world. Gives the move from its old space to its new one.
    btTransform reshape(const Body& body);
    void set_state(const BodyState& state);
    /// Gives it the inertia of a body of its shape and that mass.
    void set_inertial_mass(double mass);
    /// Its state, if it moves or has come to rest since the last call.
    std::optional<BodyState> take_news();

    /// The mass that the solver gave it in the last step.
    double solver_mass = 0;

private:
    void set_hulls(const Body& body);

    VolumeId id_;
    std::uint32_t layer_ = 0;
    double mass_ = 0, radius_ = 0;
    btVector3 moments_{0, 0, 0}, core_{0, 0, 0};
    btTransform frame_ = btTransform::getIdentity();  ///< From Bullet's space to the volume's.
    BodyState::Mode mode_ = BodyState::Mode::held;
    std::vector<Hull> hulls_;
    const btConvexShape* main_hull_ = nullptr;
    std::unique_ptr<btCompoundShape> compound_;
};

}  // namespace karst::bullet
