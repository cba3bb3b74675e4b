#include <karst/mover.hpp>

#include "calls.hpp"
#include "query_calls.hpp"

// A mover is a plain value, so JavaScript keeps it, and passes it to each call.
namespace karst::web {
namespace {

constexpr std::pair<const char*, double MoverDef::*> mover_fields[] = {
    {"radius", &MoverDef::radius},
    {"height", &MoverDef::height},
    {"eyeHeight", &MoverDef::eye_height},
    {"stepHeight", &MoverDef::step_height},
    {"maxSlope", &MoverDef::max_slope},
    {"maxSpeed", &MoverDef::max_speed},
    {"jumpSpeed", &MoverDef::jump_speed},
    {"gravity", &MoverDef::gravity},
    {"maxFallSpeed", &MoverDef::max_fall_speed},
    {"swimSpeed", &MoverDef::swim_speed},
};

MoverDef read_mover_def(const Input& in) {
    MoverDef def;
    for (const auto& [name, member] : mover_fields) in[name].read(def.*member);
    return def;
}

MoverState read_state(const Input& in) {
    MoverState state{in["feet"].point()};
    in["fallSpeed"].read(state.fall_speed);
    in["onGround"].read(state.on_ground);
    in["platform"].read(state.platform);
    in["foothold"].read(state.foothold);
    in["isSwimming"].read(state.is_swimming);
    return state;
}

Output state_of(const MoverState& it) {
    return object_of({{"feet", it.feet},
                      {"fallSpeed", it.fall_speed},
                      {"onGround", it.on_ground},
                      {"platform", it.platform},
                      {"foothold", it.foothold},
                      {"isSwimming", it.is_swimming}});
}

// A Refusal may pass through the mover, which holds nothing that it would have to take back.
MoverObstacles read_obstacles(const Input& in) {
    MoverObstacles obstacles{read_filter(in["filter"])};
    if (!in["ownGround"]) return obstacles;
    obstacles.own_ground = [cast = in["ownGround"].value()](const Ray& ray) -> std::optional<Hit> {
        const Input hit(
            cast(Output(ray.origin).value, Output(ray.direction).value, ray.max_distance),
            "ownGround()");
        if (!hit) return std::nullopt;
        return Hit{hit["point"].point(), hit["normal"].vector(), hit["distance"].number()};
    };
    return obstacles;
}

Output mover_def(const Input& in) {
    const MoverDef def = read_mover_def(in["def"]);
    val all = val::object();
    for (const auto& [name, member] : mover_fields) all.set(name, def.*member);
    return all;
}

Output step_mover(const Input& in) {
    Mover mover({}, read_mover_def(in["def"]));
    mover.set_state(read_state(in["state"]));
    MoverInput input;
    in["input"]["velocity"].read(input.velocity);
    in["input"]["jump"].read(input.jump);
    granted(mover.step(*world_of(in), input, in["seconds"].number(), read_obstacles(in)));
    return object_of({{"state", state_of(mover.state())}, {"carried", mover.carried()}});
}

Output standing_place(const Input& in) {
    const Mover mover({}, read_mover_def(in["def"]));
    return granted(mover.standing_place(*world_of(in), in["feet"].point(), read_obstacles(in)));
}

}  // namespace

Calls mover_calls() {
    return {
        {"mover_def", mover_def},
        {"mover_at", [](const Input& in) { return state_of(read_state(in)); }},
        {"mover_step", step_mover},
        {"mover_standing_place", standing_place},
    };
}

}  // namespace karst::web
