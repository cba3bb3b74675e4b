// How ground and plants are lit and fogged. Places are metres from an origin beside the eye.

uniform vec3 eye;
uniform float voxel_size;
uniform float lamp, receives_shadows;  // 0 or 1.
uniform mat4 to_near_map, to_far_map, to_smoke_map;
uniform sampler2DShadow near_map, far_map;
uniform sampler2D smoke_map;
uniform float near_texel, far_texel;

VARYING vec3 place;
VARYING float openness;  // How much of the sky is in sight, 0 to 1.

const vec3 lamp_colour = vec3(1.3, 0.95, 0.55);

// 1 where the map's light reaches `at`, a point of its cube; 0 in shadow.
float reached(sampler2DShadow map, vec3 at) { return textureLod(map, at * 0.5 + 0.5, 0.0); }

// Both a little off the surface, which would otherwise shade itself in stripes.
vec3 in_near_map(vec3 normal) {
    return (to_near_map * vec4(place + normal * near_texel * 3.0, 1.0)).xyz;
}
float far_sunshine(vec3 normal) {
    return reached(far_map, (to_far_map * vec4(place + normal * far_texel * 2.5, 1.0)).xyz);
}

// From 0 well within a map to 1 at its edge.
float past_edge(vec2 at) { return smoothstep(0.85, 0.98, max(abs(at.x), abs(at.y))); }

vec2 in_smoke_map() { return (to_smoke_map * vec4(place, 1.0)).xy; }

// The share of the sunlight that smoke lets through.
float past_smoke(vec2 at) {
    return 1.0 - (1.0 - past_edge(at)) * textureLod(smoke_map, at * 0.5 + 0.5, 0.0).r;
}

// How much more than a matt surface a glossy one mirrors of a light: the GGX lobe.
float highlight(float along_half, float roughness) {
    float width = max(roughness * roughness, 0.03);
    float lobe = width / (along_half * along_half * (width * width - 1.0) + 1.0);
    return 0.25 * lobe * lobe;
}

// The air between the eye and `place`: its light, and the share of the place that it hides.
vec4 air_before(float open) {
    float range = distance(place, eye);
    vec3 direction = (place - eye) / range;
    float far = range / view_distance;
    vec3 air = fog > 0.0 ? lit_air(horizon, direction) : clear_sky(direction);
    float haze = fog > 0.0 ? fog_before(direction, range) : 0.24 * far * sqrt(far);
    // The air in a cave is not lit. But a cave that is far away is seen through air that is.
    haze *= max(open, smoothstep(0.1, 0.4, far));

    // The edge of the meshed ground is never seen: it has turned into the sky behind it.
    vec3 behind = air;
#ifndef PLAIN
    if (far > 0.8) behind = sky(direction);
#endif
    return mix(vec4(air, 1.0) * haze, vec4(behind, 1.0), smoothstep(0.8, 1.0, far));
}

// The light that leaves `place`: from the sun if nothing shades it, and from all else.
struct Light {
    vec3 sun, rest;
};

// `finish` is roughness and metal. `normal` is `flat_normal` with any relief.
Light light_of(vec3 colour, vec2 finish, vec3 flat_normal, vec3 normal) {
    float range = distance(place, eye);
    vec3 direction = (place - eye) / range;
    float open = mix(1.0, openness, receives_shadows) * daylight;
    // A bare metal would be black wherever it mirrors no light, so some of it stays matt.
    vec3 matt = colour * (1.0 - 0.65 * finish.y);
    vec3 mirror = mix(vec3(0.06 * (1.0 - finish.x)), colour, finish.y);

    float facing = smoothstep(0.0, 0.15, dot(flat_normal, to_sun)) * sign(daylight);
    float glint = highlight(dot(normal, normalize(to_sun - direction)), finish.x);
    vec3 sun = sunlight * max(dot(normal, to_sun), 0.0) * facing * (matt + mirror * glint);

    const vec3 bounced = vec3(0.26, 0.24, 0.15);
    float mirrored_sky = smoothstep(-0.2, 0.4, reflect(direction, normal).y);
    vec3 rest = (matt * mix(bounced, skylight, 0.5 + 0.5 * normal.y) +
                 mirror * mix(bounced, vec3(0.75, 0.72, 0.7), mirrored_sky)) * (0.04 + 0.96 * open);

    // The head lamp shows only where daylight does not drown it.
    float dark = (1.0 - open) * (1.0 - open) * lamp;
    float ahead = max(dot(normal, -direction), 0.0);
    rest += lamp_colour * dark / (1.0 + 0.03 * range * range) *
            (matt * (0.25 + ahead) + mirror * (0.15 + ahead * highlight(ahead, finish.x)));
    return Light(sun, rest);
}

#ifdef VERTEX
uniform mat4 to_clip, to_roof_map;
uniform sampler2DShadow roof_map;
uniform float roof_texel;

float open_to_sky(vec3 at) { return reached(roof_map, (to_roof_map * vec4(at, 1.0)).xyz); }

// Probes the air before the surface, and counts the probes with nothing above them. So a tunnel
// darkens step by step from its mouth, and the foot of a rock is in shade.
float find_openness(vec3 normal, int probes) {
    float open = 0.0;
    for (int i = 0; i < probes; ++i) {
        float angle = 2.4 * float(i);  // The golden angle spreads any number of probes evenly.
        float reach = voxel_size * (1.5 + 10.8 * float(i) / float(probes));
        // Level, or else along the surface: so no probe jumps as the normal turns.
        vec3 aside = vec3(cos(angle), 0.0, sin(angle));
        aside -= normal * min(dot(aside, normal), 0.0);
        vec3 probe = place + aside * reach + normal * (0.3 * reach + roof_texel);
        open += open_to_sky(probe);
    }
    return open / float(probes);
}
#endif

#ifdef FRAGMENT
uniform bool has_smoke;

float sunshine(vec3 normal) {
    vec3 close = in_near_map(normal);
#ifdef PLAIN
    float near_light = reached(near_map, close);
#else
    vec2 blur = vec2(0.0, 1.2) / float(textureSize(near_map, 0).x);
    float near_light =
        0.5 * (reached(near_map, close + blur.yyx) + reached(near_map, close - blur.yyx));
#endif
    return mix(near_light, far_sunshine(normal), past_edge(close.xy)) *
           (has_smoke ? past_smoke(in_smoke_map()) : 1.0);
}

// From the light that leaves `place` to the screen.
vec4 through_air(vec3 light, float open) {
    vec4 air = air_before(open);
    return develop(light * (1.0 - air.a) + air.rgb);
}

vec4 shade(vec3 colour, vec2 finish, vec3 flat_normal, vec3 normal) {
    Light light = light_of(colour, finish, flat_normal, normal);
    return through_air(light.sun * mix(1.0, sunshine(flat_normal), receives_shadows) + light.rest,
                       mix(1.0, openness, receives_shadows));
}
#endif
