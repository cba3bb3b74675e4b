// Marches through several clouds at once, so that they mix where they overlap.

#ifdef FRAGMENT
uniform vec3 eye, forward, to_right_edge, to_top_edge;
uniform float lamp;
uniform mat4 to_near_map, to_far_map, to_roof_map;
uniform sampler2DShadow near_map, far_map, roof_map;
uniform sampler3D grids;  // Density, and the same blurred.
uniform sampler3D billows;
uniform vec3 drift;
uniform int coarseness, steps, cloud_count, hole_count;

struct Cloud {
    vec3 low, high, source, in_atlas, colour;
    float voxel, opacity;
};
uniform Cloud clouds[16];

struct Hole {
    vec3 from, to;
    float radius, end_radius;
};
uniform Hole holes[24];

out vec4 pixel;

// Sets of clouds and holes are bits, so that a ray pays only for those on its way.
int lowest(int set) { return int(log2(float(set & -set)) + 0.5); }

vec3 ray_through(ivec2 texel) {
    vec2 at = (vec2(texel) + 0.5) / vec2(textureSize(scene_depth, 0)) * 2.0 - 1.0;
    return forward + at.x * to_right_edge + at.y * to_top_edge;
}

vec3 seen_at(ivec2 texel) { return ray_through(texel) * depth_at(texel); }

// From the surface at a texel to the nearer of its two neighbours, which is on the same surface.
vec3 tangent(ivec2 texel, ivec2 along) {
    vec3 here = seen_at(texel), a = seen_at(texel + along) - here,
        b = here - seen_at(texel - along);
    return dot(a, a) < dot(b, b) ? a : b;
}

vec2 crossing(Cloud cloud, vec3 direction) {
    vec3 a = (cloud.low - eye) / direction, b = (cloud.high - eye) / direction;
    vec3 enters = min(a, b), leaves = max(a, b);
    return vec2(max(max(enters.x, enters.y), max(enters.z, 0.0)),
                min(min(leaves.x, leaves.y), leaves.z));
}

vec2 grid_at(Cloud cloud, vec3 at) {
    at = clamp(at, cloud.low + 0.5 * cloud.voxel, cloud.high - 0.5 * cloud.voxel);
    vec3 texel = cloud.in_atlas + (at - cloud.low) / cloud.voxel;
    return textureLod(grids, texel / vec3(textureSize(grids, 0)), 0.0).rg;
}

// 0 in the middle of a billow, 1 in the creases between them.
float crease(Cloud cloud, vec3 at) {
    vec3 own = (at - cloud.source) / (cloud.voxel * 15.0);
    return 0.62 * textureLod(billows, own - drift, 0.0).r +
           0.38 * textureLod(billows, own * 2.7 + drift.yxz * 2.0, 0.0).r;
}

int holes_along(vec3 direction) {
    int set = 0;
    for (int i = 0; i < hole_count; ++i) {
        vec3 from = cross(holes[i].from - eye, direction);
        vec3 axis = cross(holes[i].to - holes[i].from, direction);
        float along = clamp(-dot(from, axis) / max(dot(axis, axis), 1e-9), 0.0, 1.0);
        if (length(from + axis * along) < 1.6 * max(holes[i].radius, holes[i].end_radius))
            set |= 1 << i;
    }
    return set;
}

float left_by_holes(int set, vec3 at, float rough) {
    float left = 1.0;
    for (; set != 0; set &= set - 1) {
        Hole hole = holes[lowest(set)];
        vec3 axis = hole.to - hole.from;
        float along = clamp(dot(at - hole.from, axis) / max(dot(axis, axis), 1e-9), 0.0, 1.0);
        float radius = max(mix(hole.radius, hole.end_radius, along), 1e-4);
        left *= smoothstep(0.6, 1.2, distance(at, hole.from + axis * along) /
            radius + 0.2 - 0.5 * rough);
    }
    return left;
}

float reached(sampler2DShadow map, vec3 at) { return textureLod(map, at * 0.5 + 0.5, 0.0); }

// `scatter` differs from pixel to pixel, which softens the edges of shadows.
vec3 light_at(Cloud cloud, vec3 at, float rough, vec3 scatter) {
    vec4 probe = vec4(at + scatter * cloud.voxel * 0.6, 1.0);
    vec3 close = (to_near_map * probe).xyz;
    float sun = max(abs(close.x), abs(close.y)) < 0.95 ? reached(near_map, close)
                                                       : reached(far_map, (to_far_map * probe).xyz);
    float open = daylight *
                 reached(roof_map, (to_roof_map * vec4(at + scatter * cloud.voxel * 2.0, 1.0)).xyz);

    vec3 sunwards = to_sun * cloud.voxel;
    float relief = clamp(0.6 + 2.2 * (crease(cloud, at + sunwards * 0.7) - rough), 0.15, 1.3);
    float shade =
        grid_at(cloud, at + sunwards * 1.8).g + 1.3 * grid_at(cloud, at + sunwards * 5.0).g;
    float above = grid_at(cloud, at + vec3(0.0, 2.5 * cloud.voxel, 0.0)).g;
    float thick = min(cloud.opacity * cloud.voxel, 1.0), hollow = 1.35 - 1.1 * rough;

    vec3 light = sunlight * sun * (0.05 * hollow + 0.62 * relief * exp(-1.3 * thick * shade));
    light += mix(skylight, vec3(0.42), 0.55) * hollow * (0.03 + 0.8 * open) * (1.0 - 0.5 *
        thick * above);
    float range = distance(at, eye);
    return light + vec3(1.0, 0.82, 0.58) * lamp * hollow * hollow * (1.0 - open) /
                       (1.0 + 0.03 * range * range);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy) * coarseness;
    vec3 surface = seen_at(texel);
    float reach = length(surface);
    vec3 direction = surface / reach;
    direction += vec3(equal(direction, vec3(0.0))) * 1e-7;

    int met = 0;
    float t = reach, end = 0.0;
    for (int i = 0; i < cloud_count; ++i) {
        vec2 span = crossing(clouds[i], direction);
        if (span.x >= min(span.y, reach)) continue;
        met |= 1 << i;
        t = min(t, span.x);
        end = max(end, min(span.y, reach));
    }
    pixel = vec4(0.0);
    if (met == 0) return;

    vec3 normal = normalize(cross(tangent(texel, ivec2(2, 0)), tangent(texel, ivec2(0, 2))));
    int near_holes = holes_along(direction);
    // Any three by three pixels, which the next pass blends, have all nine of these.
    ivec2 cell = ivec2(gl_FragCoord.xy) % 3;
    float jitter = (float((cell.x * 3 + cell.y * 7) % 9) + 0.5) / 9.0;
    vec3 scatter = vec3(cell.x - 1, 0.0, cell.y - 1);

    vec3 glow = vec3(0.0);
    float clear = 1.0, fogged = fog_before(direction, t);
    for (int n = 0; n < steps * 6 && t < end && clear > 0.02; ++n) {
        // The finest cloud that the ray is in sets the stride. Between clouds it leaps.
        int inside = 0;
        float stride = end - t;
        for (int set = met; set != 0; set &= set - 1) {
            int i = lowest(set);
            vec2 span = crossing(clouds[i], direction);
            float own = max(clouds[i].voxel * 12.0, min(span.y - span.x, clouds[i].voxel *
                30.0) * 0.8) / float(steps);
            if (t < span.y) stride = min(stride, max(own, span.x - t));
            if (t < span.y && t + own > span.x) inside |= 1 << i;
        }
        float along = t + stride * jitter, depth = 0.0;
        vec3 at = eye + direction * along, lit = vec3(0.0);
        for (; inside != 0; inside &= inside - 1) {
            Cloud cloud = clouds[lowest(inside)];
            // Beside the surface that ends the ray, the grid is read a little way off it. So smoke
            // on this side reaches right up to it, and smoke on the other side does not show.
            float off = max(1.3 * cloud.voxel - dot(direction, normal) * (along - reach), 0.0);
            vec3 read_at =
                at + normal * off * (1.0 - smoothstep(4.0, 9.0, (reach - along) / cloud.voxel));
            vec2 grid = grid_at(cloud, read_at);
            // A loop and not a branch, since a software renderer runs a branch that no pixel takes.
            for (; grid.r > 0.01; grid.r = 0.0) {
                float rough = crease(cloud, at);
                float density = smoothstep(0.0, 0.45, grid.g + 0.32 - 1.35 * rough) *
                                smoothstep(0.0, 0.35, grid.r) * left_by_holes(near_holes, at,
                                    rough);
                float own = density * cloud.opacity * stride;
                lit += own * cloud.colour * light_at(cloud, read_at, rough, scatter);
                depth += own;
            }
        }
        float stopped = clear * (1.0 - exp(-depth));
        glow += lit * stopped / max(depth, 1e-6);
        clear -= stopped;
        t += stride;
    }
    float cover = min((1.0 - clear) / 0.98, 1.0);
    vec3 light = mix(glow / max(1.0 - clear, 1e-6), lit_air(horizon, direction), fogged);
    pixel = vec4(develop(light).rgb * cover, cover);
}
#endif
