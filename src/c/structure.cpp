#include "c/handles.hpp"

namespace karst::c_api {
namespace {

karst_load load_for_c(const Load& load) {
    return {sizeof(karst_load), load.volume.value, to_c(load.place),
            to_c(load.size),    load.share,        load.stress == Stress::compression};
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_structure_load_at(const karst_world* world, karst_vec3 point, karst_load* load) {
    return guarded([&] {
        write(load, load_for_c(granted(world_of(world).structure().load_at(point_of(point)))),
              "the load");
    });
}

karst_status karst_structure_survey(karst_world* world, karst_bounds region) {
    return guarded([&] { granted(world_of(world).structure().survey(bounds_of(region))); });
}

karst_status karst_structure_loads_in(const karst_world* world, karst_bounds region,
                                      karst_load_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        for (const Load& load : granted(world_of(world).structure().loads_in(bounds_of(region)))) {
            const karst_load given = load_for_c(load);
            visit(user, &given);
        }
    });
}

karst_status karst_structure_is_solving(const karst_world* world, karst_flag* is_solving) {
    return guarded(
        [&] { need(is_solving, "the answer") = world_of(world).structure().is_solving() ? 1 : 0; });
}

karst_status karst_structure_finish_solving(karst_world* world) {
    return guarded([&] { world_of(world).structure().finish_solving(); });
}
