#pragma once

#include <karst/region_copy.hpp>

#include "input.hpp"

namespace karst::web {

RegionCopy region_copy_of(const Input& handle);

}  // namespace karst::web
