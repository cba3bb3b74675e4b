#include <karst/bullet.h>
#include <karst/bullet.hpp>

#include "c/handles.hpp"
#include "c/options.hpp"

namespace karst::c_api {
namespace {

BulletDef bullet_def_of(const karst_bullet_options* given) {
    const karst_bullet_options own = read_or_default(given, "the options");
    BulletDef def{.body_mask = ~own.ignored_layers};
    set_if_given(def.gravity, vector_of(own.gravity));
    set_if_given(def.max_speed, own.max_speed);
    set_if_given(def.budget, own.budget);
    if (!std::isfinite(length(def.gravity))) refuse("gravity must be finite");
    if (!(def.max_speed > 0)) refuse("max_speed must be above 0");
    if (!(def.budget >= 0)) refuse("budget must be 0 or more");
    return def;
}

BulletPhysics& bullet_in(const karst_physics_engine* handle) {
    auto* bullet = dynamic_cast<BulletPhysics*>(need(handle, "the engine").physics.get());
    if (bullet == nullptr) refuse("the engine is not Bullet");
    return *bullet;
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_bullet_create(const karst_bullet_options* options,
                                 karst_physics_engine** engine) {
    return answer(engine, [&] {
        return new karst_physics_engine{std::make_shared<BulletPhysics>(bullet_def_of(options))};
    });
}

karst_status karst_bullet_set_ground(karst_physics_engine* engine, const karst_model* model,
                                     uint32_t layer, karst_bullet_hole_fn is_hole, void* user) {
    return guarded([&] {
        std::function<bool(WorldPos)> holes;
        if (is_hole != nullptr) holes = [=](WorldPos at) { return is_hole(user, to_c(at)) != 0; };
        granted(bullet_in(engine).set_ground(*need(model, "the model").mesh, holes, layer));
    });
}

karst_status karst_bullet_ray(const karst_physics_engine* engine, const karst_world* world,
                              karst_ray ray, uint32_t layers, const karst_filter* filter,
                              karst_hit* hit) {
    return answer(hit, [&] {
        return to_c(std::optional<Hit>(granted(
            bullet_in(engine).ray(world_of(world), ray_of(ray), filter_of(filter), layers))));
    });
}

karst_status karst_bullet_crosses(const karst_physics_engine* engine, karst_vec3 from,
                                  karst_vec3 to, uint32_t layers, karst_flag* crosses) {
    return answer(crosses,
                  [&] { return bullet_in(engine).crosses(point_of(from), point_of(to), layers); });
}

karst_status karst_bullet_set_smoke_obstacles(karst_world* world,
                                              const karst_physics_engine* engine, uint32_t layers) {
    return guarded([&] {
        const SmokeObstacles is_blocked = bullet_in(engine).smoke_obstacles(layers);
        // The function keeps the engine alive.
        world_of(world).smoke().set_obstacles(
            [is_blocked, kept = engine->physics](WorldPos from, WorldPos to) {
                return is_blocked(from, to);
            });
    });
}
