// How ground and plants are lit and fogged. Places are metres from an origin beside the eye.

uniform vec3 eye;
uniform float voxel_size;
uniform float lamp, receives_shadows;  // 0 or 1.

VARYING vec3 place;
VARYING float openness;  // How much of the sky is in sight, 0 to 1.

// 1 where the map's light reaches `at`, a point of its cube; 0 in shadow.
float reached(sampler2DShadow map, vec3 at) { return textureLod(map, at * 0.5 + 0.5, 0.0); }

#ifdef VERTEX
uniform mat4 to_clip, to_roof_map;
uniform sampler2DShadow roof_map;
uniform float roof_texel;

float open_to_sky(vec3 at) { return reached(roof_map, (to_roof_map * vec4(at, 1.0)).xyz); }
#endif

#ifdef FRAGMENT
uniform mat4 to_near_map, to_far_map;
uniform sampler2DShadow near_map, far_map;
uniform float near_texel, far_texel;

const vec3 lamp_colour = vec3(1.3, 0.95, 0.55);

float sunshine(vec3 normal) {
    // Looked up a little off the surface, which would otherwise shade itself in stripes.
    vec3 close = (to_near_map * vec4(place + normal * near_texel * 3.0, 1.0)).xyz;
    vec3 distant = (to_far_map * vec4(place + normal * far_texel * 2.5, 1.0)).xyz;
    float outside = smoothstep(0.85, 0.98, max(abs(close.x), abs(close.y)));
    vec2 blur = vec2(0.0, 1.2) / float(textureSize(near_map, 0).x);
    float near_light = reached(near_map, close + blur.yyx) + reached(near_map, close - blur.yyx);
    return mix(near_light * 0.5, reached(far_map, distant), outside);
}

// How much more than a matt surface a glossy one mirrors of a light: the GGX lobe.
float highlight(float along_half, float roughness) {
    float width = max(roughness * roughness, 0.03);
    float lobe = width / (along_half * along_half * (width * width - 1.0) + 1.0);
    return 0.25 * lobe * lobe;
}

// From the light that leaves `place` to the screen.
vec4 through_air(vec3 light, float open) {
    float range = distance(place, eye);
    vec3 direction = (place - eye) / range;
    float far = range / view_distance;
    // The air in a cave is not lit. But a cave that is far away is seen through air that is.
    float lit = max(open, smoothstep(0.1, 0.4, far));
    vec3 seen = fog > 0.0 ? mix(light, lit_air(horizon, direction), fog_before(direction, range) * lit)
                          : mix(light, clear_sky(direction), 0.24 * far * sqrt(far) * lit);
    // The edge of the meshed ground is never seen: it has turned into the sky behind it.
    if (far > 0.8) seen = mix(seen, sky(direction), smoothstep(0.8, 1.0, far));
    return develop(seen);
}

// `finish` is roughness and metal. `normal` is `flat_normal` with any relief.
vec4 shade(vec3 colour, vec2 finish, vec3 flat_normal, vec3 normal) {
    float range = distance(place, eye);
    vec3 direction = (place - eye) / range;
    float open = mix(1.0, openness, receives_shadows) * daylight;
    // A bare metal would be black wherever it mirrors no light, so some of it stays matt.
    vec3 matt = colour * (1.0 - 0.65 * finish.y);
    vec3 mirror = mix(vec3(0.06 * (1.0 - finish.x)), colour, finish.y);

    float facing = smoothstep(0.0, 0.15, dot(flat_normal, to_sun)) * sign(daylight);
    float sun = max(dot(normal, to_sun), 0.0) * facing *
                mix(1.0, sunshine(flat_normal), receives_shadows);
    float glint = highlight(dot(normal, normalize(to_sun - direction)), finish.x);
    vec3 light = sunlight * sun * (matt + mirror * glint);

    const vec3 bounced = vec3(0.26, 0.24, 0.15);
    float mirrored_sky = smoothstep(-0.2, 0.4, reflect(direction, normal).y);
    light += (matt * mix(bounced, skylight, 0.5 + 0.5 * normal.y) +
              mirror * mix(bounced, vec3(0.75, 0.72, 0.7), mirrored_sky)) * (0.04 + 0.96 * open);

    // The head lamp shows only where daylight does not drown it.
    float dark = (1.0 - open) * (1.0 - open) * lamp;
    float ahead = max(dot(normal, -direction), 0.0);
    light += lamp_colour * dark / (1.0 + 0.03 * range * range) *
             (matt * (0.25 + ahead) + mirror * (0.15 + ahead * highlight(ahead, finish.x)));
    return through_air(light, mix(1.0, openness, receives_shadows));
}
#endif
