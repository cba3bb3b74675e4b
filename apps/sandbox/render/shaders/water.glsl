// The water's surface, which shows the picture behind it bent and tinted. FROM_BELOW is for an eye
// under water, and MURK is then the pass over the whole picture that tints it.

uniform float time;
uniform vec3 ripple_origin, forward;

#ifndef MURK
VARYING vec3 smooth_normal, flow;
VARYING float depth;
#endif

#ifdef VERTEX
float openness_over(vec3 at) {
    float open = 0.0;
    for (int i = 0; i < 8; ++i) {
        vec3 aside = vec3(cos(2.4 * float(i)), 0.4, sin(2.4 * float(i)));
        open += open_to_sky(at + vec3(0.0, roof_texel, 0.0) + aside * voxel_size * float(i + 1));
    }
    return open / 8.0;
}

#ifdef MURK
uniform vec3 to_right_edge, to_top_edge;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    place = forward + corner.x * to_right_edge + corner.y * to_top_edge;
    openness = openness_over(eye);
    gl_Position = vec4(corner, 1.0, 1.0);
}
#else
uniform vec3 offset;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 vertex_flow;
layout(location = 3) in float vertex_depth;

void main() {
    place = position + offset;
    smooth_normal = vertex_normal;
    flow = vertex_flow;
    depth = vertex_depth;
    openness = openness_over(place);
    gl_Position = to_clip * vec4(place, 1.0);
}
#endif
#endif

#ifdef FRAGMENT
uniform sampler2D scene_colour;

out vec4 pixel;

// For each metre: what the water takes of the light, and the colour that it sends back instead.
const vec3 absorption = vec3(0.42, 0.16, 0.13);
const vec3 murk = vec3(0.006, 0.042, 0.058);

// The inverse of `develop`.
vec3 light_at(ivec2 texel) {
    ivec2 last = textureSize(scene_colour, 0) - 1;
    vec3 shown = pow(texelFetch(scene_colour, clamp(texel, ivec2(0), last), 0).rgb, vec3(2.2));
    return shown * sqrt(0.8 / max(1.0 - shown * shown, 0.02));
}

vec3 lamplight(float open, float range) {
    return lamp_colour * (1.0 - open) * (1.0 - open) * lamp / (1.0 + 0.03 * range * range);
}

vec3 through_water(vec3 light, float metres, vec3 lighting) {
    return mix(murk * lighting, light, exp(-absorption * metres));
}

#ifdef MURK
void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    float open = openness * daylight, metres = depth_at(here) * length(place);
    vec3 lighting = (skylight + 0.6 * sunlight) * (0.02 + open) * (1.3 + normalize(place).y) +
                    lamplight(open, 3.0);
    pixel = develop(through_water(light_at(here), 0.6 * metres + 1.2, lighting));
}
#else
vec2 noise_at(vec2 at) { return texture(patterns, vec3(at, 0.0)).rg * 2.0 - 1.0; }

// Noise that the flow carries along. Two copies take turns, so that neither is drawn out far.
vec2 carried_noise(vec2 at, vec2 velocity, vec2 size) {
    const float seconds = 1.5;
    float phase = fract(time / seconds), weight = abs(1.0 - 2.0 * phase);
    vec2 first = noise_at((at - velocity * seconds * (phase - 0.5)) / size);
    vec2 second = noise_at((at - velocity * seconds * (fract(phase + 0.5) - 0.5)) / size + 0.37);
    return mix(first, second, weight) * inversesqrt(1.0 - 2.0 * weight * (1.0 - weight));
}

void main() {
    float range = distance(place, eye), open = openness * daylight;
    vec3 direction = (place - eye) / range, at = place + ripple_origin;
    vec3 flat_normal = normalize(smooth_normal);
    float speed = length(flow), steep = smoothstep(0.9, 0.6, flat_normal.y);

#ifdef PLAIN
    vec2 ripples = carried_noise(mix(at.xz, vec2(2.0 * (at.x + at.z), at.y / 3.0), step(0.5, steep)),
                                 mix(flow.xz + vec2(0.06, 0.03), vec2(0.0, -1.6), steep), vec2(10.0));
    vec2 swell = ripples, streaks = ripples;
#else
    vec2 swell = noise_at(at.xz / 40.0 + time * vec2(0.01, 0.005)) +
                 noise_at(at.zx / 16.0 - time * vec2(0.02, 0.01));
    vec2 ripples = carried_noise(at.xz, flow.xz + vec2(0.06, 0.03), vec2(5.0));
    // On a fall it runs down in streaks.
    vec2 streaks = carried_noise(vec2(at.x + at.z, at.y), vec2(0.0, -5.0), vec2(2.5, 16.0));
#endif
    vec2 tilt = 0.13 * swell * open + mix(ripples, streaks, steep) * (0.1 + 0.12 * min(speed, 3.0));
#ifdef FROM_BELOW
    tilt *= 3.0;
#endif
    vec3 normal = normalize(flat_normal + vec3(tilt.x, 0.0, tilt.y));
    if (dot(flat_normal, direction) > 0.0) normal = -normal;

    // What is in front of the water is not bent into it.
    ivec2 here = ivec2(gl_FragCoord.xy);
    float ahead = dot(place - eye, forward), stretch = range / ahead;
    float straight = max(depth_at(here) - ahead, 0.0) * stretch;
    float rows = float(textureSize(scene_colour, 0).y);
    ivec2 bent = here + ivec2(tilt * min(straight, 1.5) * rows * 0.5 / max(range, 3.0));
    if (depth_at(bent) < ahead) bent = here;
    float thickness = max(depth_at(bent) - ahead, 0.0) * stretch;

    float sun = sunshine(vec3(0.0, 1.0, 0.0)) * daylight;
    vec3 lighting = skylight * (0.04 + open) + 0.6 * sunlight * sun + lamplight(open, range);
    float facing = clamp(dot(normal, -direction), 0.0, 1.0);
#ifdef FROM_BELOW
    // Past the critical angle the surface mirrors the deep.
    vec3 deep = murk * (skylight + sunlight) * (0.02 + open) * (0.6 + 2.0 * facing);
    pixel = develop(mix(deep, light_at(bent), smoothstep(0.45, 0.7, facing)));
#else
    // A fall is a thin sheet. Elsewhere the light has also come down through the water.
    float metres = mix(thickness + min(thickness, max(depth, 0.0)), min(thickness, 1.0), steep);
    vec3 light = through_water(light_at(bent), metres + 0.5, lighting);

    vec3 mirrored = reflect(direction, normal);
    mirrored.y = abs(mirrored.y);
    float fresnel = 0.05 + 0.65 * pow(1.0 - facing, 5.0);
#ifdef PLAIN
    vec3 above = clear_sky(mirrored);
    float specks = ripples.y;
#else
    vec3 above = mix(clear_sky(mirrored), min(sky(mirrored), 1.0), 0.3);
    float specks = carried_noise(at.xz, flow.xz, vec2(1.5)).y;
#endif
    light = mix(light, mix(0.12 * lighting, above, open), fresnel);
    light += sunlight * sun * 0.02 * highlight(dot(normal, normalize(to_sun - direction)), 0.24);
    light += lamplight(open, range) * 0.02 * highlight(facing, 0.3);

    float shore = smoothstep(0.25, 0.0, straight * abs(direction.y)) * smoothstep(0.6, 0.1, depth);
    float froth = max(max(0.55 * smoothstep(0.3, 3.5, speed), 0.95 * steep * min(speed, 1.0)),
                      0.3 * shore * open);
    float bubbles = mix(ripples.x + 0.6 * specks, 1.3 * streaks.x, steep);
    float foam = smoothstep(0.0, 0.7, froth + bubbles - 0.42) * min(4.0 * froth, 1.0);
    light = mix(light, vec3(0.45 * lighting.g + 0.3 * open) * vec3(0.92, 1.0, 1.05), 0.85 * foam);

    // It thins out to nothing at the shore, and at the edge of a trickle.
    float cover = smoothstep(0.0, 0.06, straight) * smoothstep(-0.13, -0.02, depth);
    pixel = mix(texelFetch(scene_colour, here, 0), through_air(light, openness), cover);
#endif
}
#endif
#endif
