#pragma once

#include <array>
#include <karst/scene.hpp>

#include "sandbox/render/program.hpp"
#include "sandbox/render/quality.hpp"
#include "sandbox/render/shadow_map.hpp"
#include "sandbox/render/smoke_shadow.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

/// The sun, the sky and the lamp: the uniforms of air.glsl and daylight.glsl, and their maps.
class Lighting {
public:
    /// The sun's shadows close by and far off, and what has a roof over it.
    enum class Map { close, distant, roof };

    Lighting(const Quality& quality, double view_distance, double voxel_size);

    ShadowMap& map(Map which) { return maps_[static_cast<std::size_t>(which)]; }
    /// Metres past which it is enough that vertices read the maps.
    double pixel_shadow_distance() const { return pixel_shadow_distance_; }
    SmokeShadow& smoke_shadow() { return smoke_shadow_; }
    /// Says that something that casts has come or gone.
    void invalidate(const Sphere& bounds);
    void set_sky(const SkyDef& sky);
    Vec3 to_sun() const { return normalized(sky_.sun_direction); }
    void set_lights(bool has_sky, bool has_lamp);
    /// Puts `program` to use, with all of its light.
    void use(const Program& program, const View& view) const;

private:
    void set_air(const Program& program) const;

    SkyDef sky_;
    std::array<ShadowMap, 3> maps_;
    SmokeShadow smoke_shadow_;
    double voxel_size_, pixel_shadow_distance_;
    bool has_sky_ = true, has_lamp_ = true;
};

}  // namespace karst::sandbox
