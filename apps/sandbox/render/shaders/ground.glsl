// A piece of ground.

VARYING vec3 smooth_normal;
VARYING vec4 layer_weights;

#ifdef VERTEX
uniform vec3 offset;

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

void main() {
    vec3 flat_normal = normalize(smooth_normal), normal = flat_normal;
    vec3 colour = surface(normal);
    pixel = shade(colour, flat_normal, normal);
#ifdef HOLED
    if (is_hole(place)) discard;
#endif
}
#endif
