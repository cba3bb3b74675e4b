#pragma once

#include <string_view>

#include "sandbox/render/model_mesh.hpp"

namespace karst::sandbox {

/// Its foot is on the origin. A name that it does not know gives a bush.
/// It has one of each `thinning` of its leaves and blades, and those are larger.
ModelMesh make_plant_shape(std::string_view model, int thinning = 1);

}  // namespace karst::sandbox
