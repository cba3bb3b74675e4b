#include <karst/mover.hpp>

#include "c/handles.hpp"
#include "c/options.hpp"

namespace karst::c_api {
namespace {

MoverDef mover_def_of(const karst_mover_def& own) {
    MoverDef def;
    set_if_given(def.radius, own.radius);
    set_if_given(def.height, own.height);
    set_if_given(def.eye_height, 0.9 * own.height);
    set_if_given(def.eye_height, own.eye_height);
    set_if_given(def.step_height, own.step_height);
    set_if_given(def.max_slope, own.max_slope);
    set_if_given(def.max_speed, own.max_speed);
    set_if_given(def.jump_speed, own.jump_speed);
    set_if_given(def.max_fall_speed, own.max_fall_speed);
    set_if_given(def.gravity, own.gravity);
    set_if_given(def.swim_speed, own.swim_speed);
    return def;
}

MoverObstacles obstacles_of(const karst_mover_def& def) {
    MoverObstacles obstacles{filter_of(def.filter)};
    if (def.own_ground == nullptr) return obstacles;
    obstacles.own_ground = [def](const Ray& ray) -> std::optional<Hit> {
        karst_hit hit{sizeof hit};
        def.own_ground(def.user, {to_c(ray.origin), to_c(ray.direction), ray.max_distance}, &hit);
        if (hit.is_hit == 0) return std::nullopt;
        return Hit{point_of(hit.point), vector_of(hit.normal), hit.distance};
    };
    return obstacles;
}

void write_mover(karst_mover* out, const Mover& mover) {
    const auto& [feet, fall_speed, on_ground, platform, foothold, is_swimming] = mover.state();
    write(out,
          {0, to_c(feet), fall_speed, on_ground, platform.value, to_c(foothold), is_swimming,
           to_c(mover.eye()), to_c(mover.body()), to_c(mover.carried())},
          "the mover");
}

void step_mover(const WorldQueries& world, const karst_mover_def* given, karst_mover* mover,
                const MoverInput& input, double seconds) {
    const karst_mover_def def = read_or_default(given, "the mover's definition");
    const karst_mover own = read(mover, "the mover");
    Mover moved({}, mover_def_of(def));
    moved.set_state({point_of(own.feet), own.fall_speed, own.on_ground != 0, VolumeId{own.platform},
                     vector_of(own.foothold), own.is_swimming != 0});
    granted(moved.step(world, input, seconds, obstacles_of(def)));
    write_mover(mover, moved);
}

void place_mover(const WorldQueries& world, const karst_mover_def* given, karst_mover* mover,
                 karst_vec3 point) {
    const karst_mover_def def = read_or_default(given, "the mover's definition");
    Mover placed({}, mover_def_of(def));
    const auto feet = granted(placed.standing_place(world, point_of(point), obstacles_of(def)));
    if (!feet) refuse("there is no ground under that point", ErrorCode::not_found);
    placed.move_to(*feet);
    write_mover(mover, placed);
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_mover_step(const karst_world* world, const karst_mover_def* def,
                              karst_mover* mover, karst_vec3 velocity, karst_flag jumps,
                              double seconds) {
    return guarded([&] {
        step_mover(world_of(world), def, mover, {vector_of(velocity), jumps != 0}, seconds);
    });
}

karst_status karst_mover_place(const karst_world* world, const karst_mover_def* def,
                               karst_mover* mover, karst_vec3 point) {
    return guarded([&] { place_mover(world_of(world), def, mover, point); });
}

karst_status karst_view_step_mover(const karst_view* view, const karst_mover_def* def,
                                   karst_mover* mover, karst_vec3 velocity, karst_flag jumps,
                                   double seconds) {
    return guarded([&] {
        step_mover(queries_of(view), def, mover, {vector_of(velocity), jumps != 0}, seconds);
    });
}

karst_status karst_view_place_mover(const karst_view* view, const karst_mover_def* def,
                                    karst_mover* mover, karst_vec3 point) {
    return guarded([&] { place_mover(queries_of(view), def, mover, point); });
}
