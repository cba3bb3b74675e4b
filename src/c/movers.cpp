#include <karst/mover.hpp>

#include "c/handles.hpp"

namespace karst::c_api {
namespace {

Mover mover_of(const karst_mover_def* given) {
    // C has no call that needs the eye, and any body has room for this one.
    MoverDef def{.eye_height = 0};
    if (given == nullptr) return Mover({}, def);
    const karst_mover_def own = read(given, "the mover's definition");
    set_if_given(def.radius, own.radius);
    set_if_given(def.height, own.height);
    set_if_given(def.step_height, own.step_height);
    set_if_given(def.max_slope, own.max_slope);
    set_if_given(def.max_speed, own.max_speed);
    set_if_given(def.jump_speed, own.jump_speed);
    set_if_given(def.max_fall_speed, own.max_fall_speed);
    set_if_given(def.gravity, own.gravity);
    return Mover({}, def);
}

void write_state(karst_mover* out, const MoverState& state) {
    write(out,
          karst_mover{0, to_c(state.feet), state.fall_speed, state.on_ground ? 1 : 0,
                      state.platform.value, to_c(state.foothold)},
          "the mover");
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_mover_step(const karst_world* world, const karst_mover_def* def,
                              karst_mover* mover, karst_vec3 velocity, int32_t jumps,
                              double seconds) {
    return guarded([&] {
        const karst_mover own = read(mover, "the mover");
        Mover moved = mover_of(def);
        moved.set_state({point_of(own.feet), own.fall_speed, own.on_ground != 0,
                         VolumeId{own.platform}, vector_of(own.foothold)});
        granted(moved.step(world_of(world), {vector_of(velocity), jumps != 0}, seconds));
        write_state(mover, moved.state());
    });
}

karst_status karst_mover_place(const karst_world* world, const karst_mover_def* def,
                               karst_mover* mover, karst_vec3 point) {
    return guarded([&] {
        const auto feet = granted(mover_of(def).standing_place(world_of(world), point_of(point)));
        if (!feet) throw Refusal{{ErrorCode::not_found, "there is no ground under that point"}};
        write_state(mover, {*feet});
    });
}
