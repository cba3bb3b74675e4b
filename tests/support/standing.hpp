#pragma once

#include <karst/shapes.hpp>

namespace karst::test {

inline Capsule body_at(WorldPos feet) {
    return {feet + Vec3{.y = 0.4}, feet + Vec3{.y = 1.4}, 0.4};
}
inline WorldPos eye_at(WorldPos feet) { return feet + Vec3{.y = 1.6}; }

}  // namespace karst::test
