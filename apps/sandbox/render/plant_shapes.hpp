#pragma once

#include <string_view>

#include "sandbox/render/model_mesh.hpp"

namespace karst::sandbox {

/// Its foot is on the origin. A name that it does not know gives a bush.
ModelMesh make_plant_shape(std::string_view model);

}  // namespace karst::sandbox
