#include "c/definitions.hpp"

using namespace karst;
using namespace karst::c_api;

karst_status karst_view_copy_region(const karst_view* view, karst_bounds box, uint32_t volume,
                                    karst_region_copy** copy) {
    return answer(copy, [&] {
        return new karst_region_copy{
            granted(queries_of(view).copy_region(bounds_of(box), {volume}))};
    });
}

karst_status karst_region_copy_size(const karst_region_copy* copy, karst_vec3* edges) {
    return answer(edges, [&] { return to_c(need(copy, "the copy").own.size()); });
}

karst_status karst_region_copy_materials(const karst_region_copy* copy, karst_text_fn visit,
                                         void* user) {
    return guarded([&] { visit_texts(visit, user, need(copy, "the copy").own.materials()); });
}

karst_status karst_region_copy_surface(const karst_region_copy* copy, int32_t cells,
                                       karst_surface_fn take, void* user) {
    return guarded([&] {
        const RegionCopy& own = need(copy, "the copy").own;
        give_surface(granted(cells != 0 ? own.surface(cells) : own.surface()), take, user);
    });
}

karst_status karst_region_copy_to_stamp(const karst_region_copy* copy, karst_bytes_fn take,
                                        void* user) {
    return guarded([&] { give_bytes(take, user, granted(need(copy, "the copy").own.to_stamp())); });
}

karst_status karst_region_copy_from_stamp(karst_bytes stamp, karst_region_copy** copy) {
    return answer(copy, [&] {
        return new karst_region_copy{granted(RegionCopy::from_stamp(view_of(stamp)))};
    });
}

void karst_region_copy_destroy(karst_region_copy* copy) { delete copy; }
