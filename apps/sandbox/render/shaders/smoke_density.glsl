// How dense smoke is, for the picture and for its shadow.

#ifdef FRAGMENT
uniform sampler3D grids;  // Density, and the same blurred.
uniform sampler3D billows;
uniform vec3 drift;
uniform int cloud_count, hole_count;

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

// Sets of clouds and holes are bits, so that a ray pays only for those on its way.
int lowest(int set) { return int(log2(float(set & -set)) + 0.5); }

vec2 crossing(Cloud cloud, vec3 start, vec3 direction) {
    vec3 a = (cloud.low - start) / direction, b = (cloud.high - start) / direction;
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
#ifdef PLAIN
    return textureLod(billows, own - drift, 0.0).r;
#else
    return 0.62 * textureLod(billows, own - drift, 0.0).r +
           0.38 * textureLod(billows, own * 2.7 + drift.yxz * 2.0, 0.0).r;
#endif
}

int holes_along(vec3 start, vec3 direction) {
    int set = 0;
    for (int i = 0; i < hole_count; ++i) {
        vec3 from = cross(holes[i].from - start, direction);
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

// From 0 to 1. `grid` and `rough` are what grid_at and crease give there.
float density_of(vec2 grid, float rough, int near_holes, vec3 at) {
    return smoothstep(0.0, 0.45, grid.g + 0.32 - 1.35 * rough) * smoothstep(0.0, 0.35, grid.r) *
           left_by_holes(near_holes, at, rough);
}

float reached(sampler2DShadow map, vec3 at) { return textureLod(map, at * 0.5 + 0.5, 0.0); }

uniform mat4 to_near_map, to_far_map;
uniform sampler2DShadow near_map, far_map;

// 0 in the shadow of something solid.
float sun_at(vec3 at) {
    vec3 close = (to_near_map * vec4(at, 1.0)).xyz;
    return max(abs(close.x), abs(close.y)) < 0.95
               ? reached(near_map, close)
               : reached(far_map, (to_far_map * vec4(at, 1.0)).xyz);
}
#endif
