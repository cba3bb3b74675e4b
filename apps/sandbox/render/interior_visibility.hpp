#pragma once

#include <karst/world.hpp>
#include <set>

namespace karst::sandbox {

/// Interiors are places apart: from one, nothing else is seen, and from elsewhere, none is.
struct InteriorVisibility {
    static InteriorVisibility at(WorldPos eye, const World& world);

    bool is_inside = false;
    std::set<VolumeId> hidden;
};

}  // namespace karst::sandbox
