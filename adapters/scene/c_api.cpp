#include <karst/scene.h>
#include <deque>
#include <karst/scene.hpp>

#include "c/handles.hpp"
#include "c/lists.hpp"
#include "c/options.hpp"
#include "c/paths.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct karst_scene {
    karst::Scene scene;
};

namespace karst::c_api {
namespace {

const Scene& scene_in(const karst_scene* handle) { return need(handle, "the scene").scene; }

void describe_scene(const Scene& scene, karst_scene_contents_fn take, void* user) {
    std::deque<SettingList> lists;
    const SettingList& rules = lists.emplace_back(scene.digger);
    const SettingList& smoke = lists.emplace_back(scene.smoke);
    const auto clouds = converted(scene.clouds, [&](const CloudDef& cloud) {
        const SettingList& settings = lists.emplace_back(cloud.smoke);
        return karst_cloud_def{.size = sizeof(karst_cloud_def),
                               .position = to_c(cloud.position),
                               .settings = settings.data(),
                               .setting_count = settings.size(),
                               .seed = cloud.seed ? marked(std::int64_t{*cloud.seed}) : 0,
                               .is_idle = cloud.is_idle};
    });
    const auto may = [&](Act act) {
        return std::ranges::find(scene.acts, act) != scene.acts.end();
    };
    const karst_vec3 spawn = to_c(scene.spawn.value_or(WorldPos{}));
    const karst_vec3 look_at = to_c(scene.look_at.value_or(WorldPos{}));
    const auto rgb = [](const std::array<double, 3>& colour) {
        return karst_vec3{colour[0], colour[1], colour[2]};
    };
    const EffectsDef& effects = scene.effects;
    const auto creatures = all_to_c(scene.creatures);
    const auto warnings = pointers_to(scene.warnings);
    const auto blasts = pointers_to(effects.blast_sounds);
    const auto digs = pointers_to(effects.fallback_sounds.dig);
    const auto builds = pointers_to(effects.fallback_sounds.build);
    const karst_scene_contents given{.size = sizeof given,
                                     .spawn = scene.spawn ? &spawn : nullptr,
                                     .spawn_radius = scene.spawn_radius,
                                     .rules = rules.data(),
                                     .rule_count = rules.size(),
                                     .may_throw_grenades = may(Act::grenade),
                                     .may_throw_smoke = may(Act::smoke_grenade),
                                     .may_shoot = may(Act::shot),
                                     .may_drop_boulders = may(Act::boulder),
                                     .smoke = smoke.data(),
                                     .smoke_count = smoke.size(),
                                     .clouds = clouds.data(),
                                     .cloud_count = clouds.size(),
                                     .history_steps = marked(std::int64_t{scene.history_steps}),
                                     .max_edit_voxels = marked(scene.max_edit_voxels),
                                     .creatures = creatures.data(),
                                     .creature_count = creatures.size(),
                                     .text = scene.text.c_str(),
                                     .warnings = warnings.data(),
                                     .warning_count = warnings.size(),
                                     .chip_count = effects.chip_count,
                                     .chip_lifetime = effects.chip_lifetime,
                                     .chip_model = effects.chip_model.c_str(),
                                     .tool_model = effects.tool_model.c_str(),
                                     .loudness = effects.volume,
                                     .blast_sounds = blasts.data(),
                                     .blast_sound_count = blasts.size(),
                                     .dig_sounds = digs.data(),
                                     .dig_sound_count = digs.size(),
                                     .build_sounds = builds.data(),
                                     .build_sound_count = builds.size(),
                                     .hint = scene.hint.c_str(),
                                     .look_at = scene.look_at ? &look_at : nullptr,
                                     .sun_direction = to_c(scene.sky.sun_direction),
                                     .sun_colour = rgb(scene.sky.sun_colour),
                                     .sun_strength = scene.sky.sun_strength,
                                     .fog_distance = scene.sky.fog_distance.value_or(0),
                                     .fog_colour = rgb(scene.sky.fog_colour)};
    need(take, "the function")(user, &given);
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_scene_read(const char* file, karst_scene** scene) {
    return answer(scene, [&] { return new karst_scene{granted(read_scene(path_of(file)))}; });
}

karst_status karst_scene_parse(const char* text, const char* file, karst_scene** scene) {
    return answer(scene, [&] {
        return new karst_scene{granted(parse_scene(&need(text, "the text"), path_of(file)))};
    });
}

void karst_scene_destroy(karst_scene* scene) { delete scene; }

karst_status karst_scene_layout(const karst_scene* scene, karst_layout** layout) {
    return answer(layout, [&] { return new karst_layout{{scene_in(scene).layout}}; });
}

karst_status karst_scene_ground(const karst_scene* scene, karst_model** model) {
    return answer(model, [&] {
        return scene_in(scene).ground ? new karst_model{scene->scene.ground} : nullptr;
    });
}

karst_status karst_scene_describe(const karst_scene* scene, karst_scene_contents_fn take,
                                  void* user) {
    return guarded([&] { describe_scene(scene_in(scene), take, user); });
}

karst_status karst_scene_pack_files(const karst_scene* scene, karst_pack_file_fn visit,
                                    void* user) {
    return guarded([&] { visit_files(visit, user, pack_data(scene_in(scene))); });
}
