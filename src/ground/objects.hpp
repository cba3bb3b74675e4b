#pragma once

#include <karst/layout.hpp>
#include <karst/result.hpp>

#include "field/palette.hpp"

namespace karst::detail {

// What a definition says of objects and fragments.

/// Null unless it is a fragment.
inline const Remnant* remnant_of(const VolumeDef& def) { return std::get_if<Remnant>(&def.base); }

inline bool breaks_off(const VolumeDef& def) {
    return def.collapse.fragments.break_off.value_or(def.object.has_value());
}
inline bool is_cosmetic(const VolumeDef& def) {
    return remnant_of(def) != nullptr && !breaks_off(def);
}
inline bool is_passable(const VolumeDef& def) {
    return remnant_of(def) != nullptr && (def.collapse.fragments.is_passable || !breaks_off(def));
}
/// Whether it is an object or a fragment.
inline bool is_portable(const VolumeDef& def) { return def.object || remnant_of(def) != nullptr; }
/// Whether it is a body, or becomes one when it is carved.
inline bool can_move(const VolumeDef& def) {
    return remnant_of(def) != nullptr ||
           (def.object && def.collapse.faces.empty() && def.collapse.boxes.empty());
}
/// Of the volume's fragments, in seconds; 0 if they stay.
double lifetime_of(const VolumeDef& def);
/// Metres for each unit of its skin.
double skin_scale_of(const VolumeDef& def);

/// Turns an object's cells into a voxel size. It comes before the size is completed.
Result<> complete_cells(VolumeDef& def);
Result<> complete_object(VolumeDef& def, const Palette& palette);

}  // namespace karst::detail
