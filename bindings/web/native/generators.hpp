#pragma once

#include <karst/generator.hpp>

#include "input.hpp"

namespace karst::web {

/// From what `nativeGenerators` in src/generators.ts gives.
Generators read_generators(const Input& in);

}  // namespace karst::web
