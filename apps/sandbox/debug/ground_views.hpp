#pragma once

#include "sandbox/debug/debug_views.hpp"

namespace karst::sandbox {

void sketch_bounds(const DebugSubject& subject, DebugDraw& sketch);
void sketch_collision(const DebugSubject& subject, DebugDraw& sketch);
void sketch_dig_shape(const DebugSubject& subject, DebugDraw& sketch);
void sketch_levels(const DebugSubject& subject, DebugDraw& sketch);
void sketch_navigation(const DebugSubject& subject, DebugDraw& sketch);

}  // namespace karst::sandbox
