#pragma once

#include <karst/mesh.hpp>

#include "output.hpp"

namespace karst::web {

Output section_of(const Section& section);
Output surface_of(const Surface& surface);
Output holes_of(const Holes& holes);

}  // namespace karst::web
