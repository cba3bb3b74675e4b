#include "c/hosts.hpp"

namespace karst::c_api {
namespace {

MaterialId material_id(std::uint32_t id) {
    if (id > UINT8_MAX) refuse("there is no material " + std::to_string(id));
    return {static_cast<std::uint8_t>(id)};
}

karst_body_state state_for_c(const BodyState& state) {
    return {sizeof(karst_body_state), state.id.value,   to_c(state.transform),
            to_c(state.velocity),     to_c(state.spin), static_cast<int>(state.mode)};
}

class HostPhysics final : public Physics {
public:
    explicit HostPhysics(const karst_physics& calls)
        : calls_(calls), ground_(read(calls.ground, "the physics' ground")) {
        if (calls.set_body == nullptr || calls.set_state == nullptr ||
            calls.remove_body == nullptr || calls.step == nullptr)
            refuse("the physics lacks one of its functions");
    }

    void apply(const MeshBatch& ground) override { hand_over(ground, ground_); }
    void set_body(const Body& body, const BodyState& state) override {
        std::vector<std::uint32_t> sizes;
        std::vector<karst_vec3> points;
        for (const std::vector<Vec3>& hull : body.hulls) {
            sizes.push_back(static_cast<std::uint32_t>(hull.size()));
            for (const Vec3 point : hull) points.push_back(to_c(point));
        }
        const karst_body shape{sizeof shape,         sizes.size(),       sizes.data(),
                               points.data(),        body.mass,          body.friction,
                               to_c(body.centre),    to_c(body.moments), to_c(body.products),
                               body.collision_layer, body.is_cosmetic,   points.size()};
        const karst_body_state first = state_for_c(state);
        calls_.set_body(calls_.user, &shape, &first);
    }
    void set_state(const BodyState& state) override {
        const karst_body_state next = state_for_c(state);
        calls_.set_state(calls_.user, &next);
    }
    void remove_body(VolumeId id) override { calls_.remove_body(calls_.user, id.value); }
    std::vector<BodyState> step(double seconds) override {
        std::vector<BodyState> states;
        const auto keep = [](void* context, const karst_body_state* given) {
            guarded([&] {
                const karst_body_state state = read(given, "the body's state");
                static_cast<std::vector<BodyState>*>(context)->push_back(
                    {{state.id},
                     transform_of(state.transform),
                     vector_of(state.velocity),
                     vector_of(state.spin),
                     state.mode == KARST_RESTING ? BodyState::Mode::resting
                                                 : BodyState::Mode::moving});
            });
        };
        calls_.step(calls_.user, seconds, keep, &states);
        return states;
    }
    std::vector<Contact> contacts(VolumeId body) const override {
        std::vector<Contact> found;
        const auto keep = [](void* context, const karst_contact* given) {
            guarded([&] {
                const karst_contact it = read(given, "the contact");
                static_cast<std::vector<Contact>*>(context)->push_back(
                    {{it.body},
                     {it.other},
                     point_of(it.place),
                     vector_of(it.normal),
                     it.force,
                     material_id(it.material),
                     material_id(it.other_material)});
            });
        };
        if (calls_.contacts != nullptr) calls_.contacts(calls_.user, body.value, keep, &found);
        return found;
    }
    std::vector<Impact> impacts() const override {
        std::vector<Impact> found;
        const auto keep = [](void* context, const karst_impact* given) {
            guarded([&] {
                const karst_impact it = read(given, "the impact");
                static_cast<std::vector<Impact>*>(context)->push_back(
                    {{it.body},
                     {it.other},
                     point_of(it.place),
                     vector_of(it.normal),
                     it.impulse,
                     it.speed,
                     material_id(it.material),
                     material_id(it.other_material),
                     it.is_cosmetic != 0});
            });
        };
        if (calls_.impacts != nullptr) calls_.impacts(calls_.user, keep, &found);
        return found;
    }
    bool collides_with(std::uint32_t layer) const override {
        return calls_.collides_with == nullptr || calls_.collides_with(calls_.user, layer) != 0;
    }

private:
    karst_physics calls_;
    karst_piece_sink ground_;
};

}  // namespace

std::shared_ptr<Physics> physics_of(const karst_physics* calls) {
    return std::make_shared<HostPhysics>(read(calls, "the physics"));
}

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

void karst_physics_engine_destroy(karst_physics_engine* engine) { delete engine; }
