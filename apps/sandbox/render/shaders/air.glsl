// The light and the sky. The ground shares them with the sky, so that it can fade into it.

uniform vec3 to_sun, sunlight, horizon;
uniform float daylight;  // 1 by day, little at night, and 0 in an interior, whose sky is black.
uniform float fog;       // How often a metre of it halves the light. With 0 there is only haze.
uniform float view_distance;
uniform sampler2DArray patterns;

const vec3 skylight = vec3(0.34, 0.46, 0.66);
const vec3 zenith = vec3(0.06, 0.23, 0.7);

// Two unrelated soft noises, from -1 to 1, that repeat after 1.
vec2 soft_noise(vec2 at, float level) {
    return textureLod(patterns, vec3(at, 0.0), level).rg * 2.0 - 1.0;
}

// Air of that colour, which is brighter around the sun.
vec3 lit_air(vec3 colour, vec3 direction) {
    float glow = max(dot(direction, to_sun), 0.0);
    glow *= glow;
    return (colour + sunlight * (0.14 * glow * glow)) * daylight;
}

vec3 clear_sky(vec3 direction) {
    float low = 1.0 - max(direction.y, 0.0);
    low *= low;
    return lit_air(mix(zenith, horizon, low * low), direction);
}

// The share that fog hides of what is so far away. It ends 60 m over the eye.
float fog_before(vec3 direction, float range) {
    return 1.0 - exp2(-fog * min(range, 60.0 / max(direction.y, 1e-4)));
}

vec3 sky(vec3 direction) {
    vec3 colour = clear_sky(direction);
    colour += sunlight * 8.0 * daylight * smoothstep(0.9994, 0.9998, dot(direction, to_sun));

    vec2 at = direction.xz / (max(direction.y, 0.0) + 0.18) * 0.11 + vec2(0.31, 0.62);
    float cloud = soft_noise(at, 0.0).x;
    float cover = smoothstep(0.13, 0.42, cloud) * smoothstep(0.02, 0.2, direction.y);
#ifdef PLAIN
    float lit = clamp(1.1 - 1.2 * cloud, 0.0, 1.0);
#else
    // A cloud is bright where it thins out towards the sun.
    float lit = clamp(0.7 + 2.2 * (cloud - soft_noise(at + to_sun.xz * 0.012, 2.0).x), 0.0, 1.0);
#endif
    colour = mix(colour, mix(vec3(0.62, 0.68, 0.8), vec3(0.9, 0.96, 1.07) + 0.44 * sunlight, lit) *
                         daylight, cover * 0.92);
    return mix(colour, lit_air(horizon, direction), fog_before(direction, view_distance));
}

// From light to the screen. The shoulder keeps snow and clouds from burning out.
vec4 develop(vec3 light) {
    vec3 shown = light * inversesqrt(0.8 + light * light);
#ifdef PLAIN
    vec3 root = sqrt(shown);  // Nearly the same curve, without a power.
    return vec4(root * (1.2 + root * (0.13 * root - 0.33)), 1.0);
#else
    return vec4(pow(shown, vec3(1.0 / 2.2)), 1.0);
#endif
}
