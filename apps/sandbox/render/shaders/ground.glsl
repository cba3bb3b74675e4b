// A piece of ground. Places are metres from an origin beside the eye.

uniform vec3 eye;
uniform float view_distance, voxel_size;

VARYING vec3 place, smooth_normal;
VARYING vec4 layer_weights;
VARYING float openness;  // How much of the sky is in sight, 0 to 1.

// 1 where the map's light reaches `at`, a point of its cube; 0 in shadow.
float reached(sampler2DShadow map, vec3 at) { return textureLod(map, at * 0.5 + 0.5, 0.0); }

#ifdef VERTEX
uniform mat4 to_clip, to_roof_map;
uniform vec3 offset;
uniform sampler2DShadow roof_map;
uniform float roof_texel;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 weights;

// Probes the air before the surface, and counts the probes with nothing above them. So a tunnel
// darkens step by step from its mouth, and the foot of a rock is in shade.
float find_openness() {
    const int probes = 12;
    vec3 across = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    vec3 along = cross(normal, across);
    float open = 0.0;
    for (int i = 0; i < probes; ++i) {
        float angle = 2.4 * float(i);  // The golden angle spreads any number of probes evenly.
        float reach = voxel_size * (1.5 + 0.9 * float(i));
        vec3 probe = place + (across * cos(angle) + along * sin(angle)) * reach +
                     normal * (0.3 * reach + roof_texel);
        open += reached(roof_map, (to_roof_map * vec4(probe, 1.0)).xyz);
    }
    return open / float(probes);
}

void main() {
    place = position + offset;
    smooth_normal = normal;
    layer_weights = weights;
    openness = find_openness();
    gl_Position = to_clip * vec4(place, 1.0);
}
#endif

#ifdef FRAGMENT
uniform vec4 looks[4];  // Each layer's mean colour and pattern.
uniform vec3 pattern_origin;
uniform float stone_pattern;
uniform mat4 to_near_map, to_far_map;
uniform sampler2DShadow near_map, far_map;
uniform float near_texel, far_texel;

out vec4 pixel;

const float pattern_size = 4.0;  // Metres.

// A pattern at one point: brightness and warmth about zero, and the slope of its relief.
struct Grain {
    vec2 tone;
    vec3 slope;
};

// Where the patterns are read. The derivatives are taken once, outside all branches.
struct Projection {
    vec3 at, dx, dy;
    vec3 shares;  // Of the three axes.
};

vec4 read(float pattern, vec2 at, vec2 dx, vec2 dy) {
    return textureGrad(patterns, vec3(at, pattern), dx, dy) * 2.0 - 1.0;
}

Grain project(float pattern, Projection p, float scale) {
    vec3 at = p.at * scale, dx = p.dx * scale, dy = p.dy * scale;
    Grain grain = Grain(vec2(0.0), vec3(0.0));
    // A loop and not three branches, since a software renderer runs a branch that no pixel takes.
    for (vec3 left = p.shares; left.x + left.y + left.z > 0.0;) {
        vec3 axis = left.y > 0.0 ? vec3(0, 1, 0) : left.x > 0.0 ? vec3(1, 0, 0) : vec3(0, 0, 1);
        mat2x3 plane = mat2x3(1.0 - axis.x, 0.0, axis.x, 0.0, 1.0 - axis.y, axis.y);
        vec4 texel = read(pattern, at * plane, dx * plane, dy * plane) * dot(left, axis);
        grain.tone += texel.rg;
        grain.slope += plane * texel.ba;
        left *= 1.0 - axis;
    }
    return grain;
}

vec3 vary(vec3 colour, vec2 tone) {
    return colour * max((1.0 + tone.x) * (1.0 + tone.y * vec3(0.6, 0.0, -0.5)), 0.0);
}

// Blends the piece's layers. Gives the colour, and tilts the normal by the relief.
vec3 surface(inout vec3 normal) {
    vec3 at = (place + pattern_origin) / pattern_size;
    vec3 shares = max(normal * normal - 0.2, 0.0);
    shares *= shares;
    // Less than a pixel's width, because ground is mostly seen at a slant and would blur.
    Projection p = Projection(at, dFdx(at) * 0.6, dFdy(at) * 0.6, shares / dot(shares, vec3(1.0)));

    vec2 patches = soft_noise(at.xz / 64.0, 2.0) * vec2(0.7, 0.5);
    float remote = smoothstep(15.0, 90.0, distance(place, eye));

    vec3 colour = vec3(0.0), slope = vec3(0.0);
    float total = 0.0;
    for (vec4 left = max(layer_weights - 0.04, 0.0); dot(left, vec4(1.0)) > 0.0;) {
        int i = left.x > 0.0 ? 0 : left.y > 0.0 ? 1 : left.z > 0.0 ? 2 : 3;
        vec4 pick = vec4(equal(ivec4(i), ivec4(0, 1, 2, 3)));
        vec4 look = mat4(looks[0], looks[1], looks[2], looks[3]) * pick;
        Grain grain = project(look.w, p, 1.0);
        // With distance a far larger pattern takes over, before the small one is seen to repeat.
        // Rock looks alike at every scale; all else gets soft noise.
        bool rock = look.w == stone_pattern;
        Grain wide = project(rock ? look.w : 0.0, p, rock ? 1.0 / 16.0 : 1.0 / 8.0);
        // The bright, raised parts of a pattern win, so that materials interlock and do not smear.
        float weight = dot(left, pick) * (1.1 + grain.tone.x);
        weight *= weight;
        weight *= weight;
        // Pale ground, such as snow, would look stained with the patches of dark ground.
        colour += weight * vary(vary(look.rgb, grain.tone * (1.0 - 0.85 * remote)),
                                (patches + wide.tone * vec2(0.7, 0.4)) * (1.0 - look.b));
        slope += weight * (grain.slope * (1.0 - remote) + wide.slope * (rock ? 1.7 * remote : 0.8));
        total += weight;
        left *= 1.0 - pick;
    }
    slope /= total;
    normal = normalize(normal - slope + normal * dot(slope, normal));
    return colour / total;
}

float sunshine(vec3 normal) {
    // Looked up a little off the surface, which would otherwise shade itself in stripes.
    vec3 close = (to_near_map * vec4(place + normal * near_texel * 3.0, 1.0)).xyz;
    vec3 distant = (to_far_map * vec4(place + normal * far_texel * 2.5, 1.0)).xyz;
    float outside = smoothstep(0.85, 0.98, max(abs(close.x), abs(close.y)));
    vec2 blur = vec2(0.0, 1.2) / float(textureSize(near_map, 0).x);
    float near_light = reached(near_map, close + blur.yyx) + reached(near_map, close - blur.yyx);
    return mix(near_light * 0.5, reached(far_map, distant), outside);
}

void main() {
    vec3 flat_normal = normalize(smooth_normal), normal = flat_normal;
    vec3 colour = surface(normal);
    float range = distance(place, eye);
    vec3 direction = (place - eye) / range;

    float facing = smoothstep(0.0, 0.15, dot(flat_normal, to_sun));
    vec3 light = sunlight * (max(dot(normal, to_sun), 0.0) * facing * sunshine(flat_normal));
    const vec3 bounced = vec3(0.26, 0.24, 0.15);
    light += mix(bounced, skylight, 0.5 + 0.5 * normal.y) * (0.04 + 0.96 * openness);
    // The head lamp shows only where daylight does not drown it.
    float dark = (1.0 - openness) * (1.0 - openness);
    light += vec3(1.3, 0.95, 0.55) * dark * (0.25 + max(dot(normal, -direction), 0.0)) /
             (1.0 + 0.03 * range * range);

    float far = range / view_distance;
    vec3 seen = mix(colour * light, clear_sky(direction), 0.24 * far * sqrt(far));
    // The edge of the meshed ground is never seen: it has turned into the sky behind it.
    if (far > 0.8) seen = mix(seen, sky(direction), smoothstep(0.8, 1.0, far));
    pixel = develop(seen);
}
#endif
