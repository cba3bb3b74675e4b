#pragma once

#include "sandbox/debug/debug_views.hpp"

namespace karst::sandbox {

void sketch_smoke_wireframe(const DebugSubject& subject, DebugDraw& sketch);
void sketch_smoke_cubes(const DebugSubject& subject, DebugDraw& sketch);
void sketch_smoke_heat(const DebugSubject& subject, DebugDraw& sketch);
void sketch_smoke_labels(const DebugSubject& subject, DebugDraw& sketch);

}  // namespace karst::sandbox
