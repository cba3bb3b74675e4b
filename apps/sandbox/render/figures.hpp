#pragma once

#include <optional>
#include <string_view>

#include "sandbox/render/model_mesh.hpp"

namespace karst::sandbox {

/// The built-in models of props: see Prop::model.
std::optional<ModelMesh> make_figure(std::string_view model);

}  // namespace karst::sandbox
