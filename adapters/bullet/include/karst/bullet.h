#pragma once

// Rigid bodies on Bullet, for C. The rules at the top of karst.h hold here too.

#include <karst/karst.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

/// The settings of a simulation. See karst::BulletDef.
typedef struct karst_bullet_options {
    uint32_t size;                 ///< The sizeof this struct.
    karst_optional_vec3 gravity;   ///< Metres a second squared.
    double max_speed;              ///< Of Karst's bodies, in metres a second.
    karst_optional_double budget;  ///< Seconds of real time for one update; infinity is allowed.
    uint32_t ignored_layers;       ///< A bit mask of the layers that Karst's bodies pass through.
} karst_bullet_options;

/// Returns 1 if the game's own ground has a hole at a point. It may call karst_view_patch_at.
typedef karst_flag (*karst_bullet_hole_fn)(void* user, karst_vec3 point);

/// Makes an empty simulation, for karst_world_def::physics_engine.
KARST_ADAPTER_API karst_status karst_bullet_create(const karst_bullet_options* options,
                                                   karst_physics_engine** engine);
/// Sets the game's own static ground, and replaces any earlier one. `is_hole` may be null.
KARST_ADAPTER_API karst_status karst_bullet_set_ground(karst_physics_engine* engine,
                                                       const karst_model* model, uint32_t layer,
                                                       karst_bullet_hole_fn is_hole, void* user);
/// A raycast against the world's rock, and against the game's own ground if it is on `layers`. A
/// hit on that ground has no volume.
KARST_ADAPTER_API karst_status karst_bullet_ray(const karst_physics_engine* engine,
                                                const karst_world* world, karst_ray ray,
                                                uint32_t layers, const karst_filter* filter,
                                                karst_hit* hit);
/// Tells whether the game's own ground on `layers` lies between two points.
KARST_ADAPTER_API karst_status karst_bullet_crosses(const karst_physics_engine* engine,
                                                    karst_vec3 from, karst_vec3 to, uint32_t layers,
                                                    karst_flag* crosses);
/// Makes the game's own ground on `layers` stop a world's smoke.
KARST_ADAPTER_API karst_status karst_bullet_set_smoke_obstacles(karst_world* world,
                                                                const karst_physics_engine* engine,
                                                                uint32_t layers);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
