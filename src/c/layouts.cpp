#include <karst/copy_ground.hpp>

#include "c/definitions.hpp"
#include "c/options.hpp"

namespace karst::c_api {
namespace {

const Layout& layout_in(const karst_layout* layout) {
    return need(layout, "the layout").pack.layout;
}

CopiedGround copied_ground(const karst_copy_ground_def& def) {
    CopyGroundDef wanted{.progress = progress_of(def.progress, def.user)};
    if (def.area != nullptr) wanted.area = bounds_of(*def.area);
    set_if_given(wanted.name, text_of(def.name));
    set_if_given(wanted.headroom, def.headroom);
    set_if_given(wanted.depth, def.depth);
    set_if_given(wanted.voxel_size, def.voxel_size);
    set_if_given(wanted.min_voxel_size, def.min_voxel_size);
    set_if_given(wanted.tolerance, def.tolerance);
    if ((def.model != nullptr) == (def.height != nullptr))
        refuse("the ground to copy needs either a model or a height function");
    if (def.model != nullptr) return granted(copy_ground(*def.model->mesh, wanted));
    return granted(
        copy_ground([&](double x, double z) { return def.height(def.user, x, z); }, wanted));
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_flag karst_is_pack(karst_bytes bytes) {
    return bytes.data != nullptr && is_pack(view_of(bytes));
}

karst_status karst_layout_read_pack(karst_bytes pack, karst_layout** layout) {
    return answer(layout, [&] { return new karst_layout{granted(read_pack(view_of(pack)))}; });
}

void karst_layout_destroy(karst_layout* layout) { delete layout; }

karst_status karst_layout_volumes(const karst_layout* layout, karst_text_fn visit, void* user) {
    return guarded([&] {
        visit_all(visit, user, layout_in(layout).volumes,
                  [](const VolumeDef& def) { return def.name.c_str(); });
    });
}

karst_status karst_layout_get(const karst_layout* layout, const char* volume, const char* path,
                              karst_text_fn take, void* user) {
    return guarded([&] {
        const std::vector<VolumeDef>& volumes = layout_in(layout).volumes;
        const auto found = std::ranges::find(volumes, text_of(volume), &VolumeDef::name);
        if (found == volumes.end())
            refuse("the layout has no volume called " + text_of(volume), ErrorCode::not_found);
        give_field(*found, path, take, user);
    });
}

karst_status karst_layout_files(const karst_layout* layout, karst_pack_file_fn visit, void* user) {
    return guarded([&] { visit_files(visit, user, need(layout, "the layout").pack.data); });
}

karst_status karst_layout_copy_ground(const karst_copy_ground_def* def, double* error,
                                      karst_layout** layout) {
    return answer(layout, [&] {
        const CopiedGround copied = copied_ground(read(def, "the ground to copy"));
        put(error, copied.error);
        return new karst_layout{{Layout{.volumes = {copied.volume}}}};
    });
}
