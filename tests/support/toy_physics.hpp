#pragma once

#include <karst/physics.hpp>
#include <map>
#include <set>

namespace karst::test {

/// A host's physics in which bodies keep their velocity, until the test lays them to rest.
class ToyPhysics final : public Physics {
public:
    void apply(const MeshBatch& ground) override {
        for (const PieceId& id : ground.removed) pieces.erase(id);
        for (const Piece& piece : ground.pieces) pieces.insert(piece.id);
    }
    void set_body(const Body& body, const BodyState& state) override {
        bodies[body.id] = body;
        set_state(state);
    }
    void set_state(const BodyState& state) override { states[state.id] = state; }
    void remove_body(VolumeId id) override {
        bodies.erase(id);
        states.erase(id);
    }
    std::vector<BodyState> step(double seconds) override {
        std::vector<BodyState> moved;
        for (auto& [id, state] : states) {
            if (state.mode != BodyState::Mode::moving) continue;
            state.transform.position = state.transform.position + state.velocity * seconds;
            if (is_calm) state = {id, state.transform, {}, {}, BodyState::Mode::resting};
            moved.push_back(state);
        }
        return moved;
    }

    std::set<PieceId> pieces;
    std::map<VolumeId, Body> bodies;
    std::map<VolumeId, BodyState> states;
    bool is_calm = false;
};

}  // namespace karst::test
