#pragma once

#include "bodies/body_sync.hpp"
#include "structure/structure_solver.hpp"

namespace karst::detail {

/// Turns the authority's hard impacts into loads on the bodies, and dents in soft ground.
class Landings {
public:
    Landings(const VolumeSet& volumes, const BodySync& bodies, StructureSolver& solver,
             StructureSolver::Hooks hooks)
        : volumes_(volumes), bodies_(bodies), solver_(solver), hooks_(std::move(hooks)) {}

    /// After a step of the bodies, while their contacts are those of its impacts.
    void follow_impacts();

private:
    /// `impulse` is what that body took.
    void load_body(const VolumeState& body, const Impact& impact, Vec3 impulse);
    /// Says whether it has.
    bool dent_ground(const VolumeState& ground, const VolumeState& body, const Impact& impact);

    const VolumeSet& volumes_;
    const BodySync& bodies_;
    StructureSolver& solver_;
    StructureSolver::Hooks hooks_;
};

}  // namespace karst::detail
