#include "c/handles.hpp"
#include "c/lists.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct karst_erosion {
    karst::Erosion own;
};

using namespace karst;
using namespace karst::c_api;

karst_status karst_erosion_begin(const karst_world* world, uint32_t volume,
                                 const karst_erosion_options* options, karst_erosion** erosion) {
    return answer(erosion, [&] {
        const karst_erosion_options given = read_or_default(options, "the options");
        ErosionOptions own{.material = text_of(given.material), .seed = given.seed};
        set_if_given(own.depth, given.depth);
        set_if_given(own.spacing, given.spacing);
        set_if_given(own.sediment, given.sediment);
        set_if_given(own.angle, given.angle);
        if (given.region != nullptr) own.region = bounds_of(*given.region);
        return new karst_erosion{granted(world_of(world).begin_erosion({volume}, own))};
    });
}

karst_status karst_erosion_step(const karst_erosion* erosion, karst_flag* has_more) {
    return answer(has_more, [&] { return granted(need(erosion, "the erosion").own.step()); });
}

karst_status karst_erosion_run(const karst_erosion* erosion) {
    return guarded([&] { granted(need(erosion, "the erosion").own.run()); });
}

karst_status karst_erosion_progress(const karst_erosion* erosion, double* progress) {
    return answer(progress, [&] { return need(erosion, "the erosion").own.progress(); });
}

karst_status karst_erosion_cancel(const karst_erosion* erosion) {
    return guarded([&] { need(erosion, "the erosion").own.cancel(); });
}

karst_status karst_world_finish_erosion(karst_world* world, const karst_erosion* erosion,
                                        uint32_t author, karst_edit_result* result) {
    return report_to(result, [&] {
        return world_of(world).finish_erosion(need(erosion, "the erosion").own, {author});
    });
}

void karst_erosion_destroy(karst_erosion* erosion) { delete erosion; }
