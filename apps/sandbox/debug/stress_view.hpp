#pragma once

#include "sandbox/debug/debug_views.hpp"

namespace karst::sandbox {

void sketch_stress(const DebugSubject& subject, DebugDraw& sketch);

}  // namespace karst::sandbox
