#pragma once

#include "sandbox/debug/debug_views.hpp"

namespace karst::sandbox {

void sketch_smoke_wireframe(const DebugSubject& subject, Sketch& sketch);
void sketch_smoke_cubes(const DebugSubject& subject, Sketch& sketch);
void sketch_smoke_heat(const DebugSubject& subject, Sketch& sketch);
void sketch_smoke_labels(const DebugSubject& subject, Sketch& sketch);

}  // namespace karst::sandbox
