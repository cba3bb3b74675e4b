#include "ground/traits.hpp"

#include "ground/objects.hpp"
#include "ground/tiled_base.hpp"
#include "ground/volume_defaults.hpp"

namespace karst::detail {

VolumeTraits traits_of(const VolumeDef& def, bool has_strength) {
    constexpr double debris_seconds = 6;
    const Breakage& breakage = def.collapse.fragments;
    const bool is_fragment = remnant_of(def) != nullptr;
    const bool drops_bodies =
        breakage.break_off.value_or(def.object || (has_strength && !is_fragment));
    const bool is_anchored = !def.collapse.faces.empty() || !def.collapse.boxes.empty();
    double lifetime = is_fragment ? breakage.lifetime.value_or(0) : 0;
    if (is_fragment && lifetime == 0 && !drops_bodies) lifetime = debris_seconds;
    return {.is_streamed = def.streamed,
            .coarsest_level = def.levels_of_detail ? def.coarsest_level : 0,
            .is_object = def.object || is_fragment,
            .is_movable = is_fragment || (def.object && !is_anchored),
            .has_parent = is_fragment,
            .is_saved = lifetime == 0,
            .is_replicated = !is_fragment || drops_bodies,
            .is_editable = !is_fragment,
            .is_counted = !is_fragment,
            .is_solid = !is_fragment || (drops_bodies && !breakage.is_passable),
            .drops_bodies = drops_bodies,
            .shows_only_changes = patch_of(def) != nullptr,
            .has_tiles = tiling_of(def) != nullptr,
            .has_lowest_layer = std::holds_alternative<Terrain>(def.base) && !def.object,
            .has_cut_sides = std::holds_alternative<Terrain>(def.base) && !def.object,
            .has_owner = std::holds_alternative<Interior>(def.base),
            .lifetime = lifetime};
}

}  // namespace karst::detail
