// Marches through several clouds at once, so that they mix where they overlap.

#ifdef FRAGMENT
uniform vec3 eye, forward, to_right_edge, to_top_edge;
uniform float lamp;
uniform mat4 to_roof_map;
uniform sampler2DShadow roof_map;
uniform int coarseness, steps;

out vec4 pixel;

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

// `scatter` differs from pixel to pixel, which softens the edges of shadows.
vec3 light_at(Cloud cloud, vec3 at, float rough, vec3 scatter) {
    float sun = sun_at(at + scatter * cloud.voxel * 0.6);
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
        vec2 span = crossing(clouds[i], eye, direction);
        if (span.x >= min(span.y, reach)) continue;
        met |= 1 << i;
        t = min(t, span.x);
        end = max(end, min(span.y, reach));
    }
    pixel = vec4(0.0);
    if (met == 0) return;

    vec3 normal = normalize(cross(tangent(texel, ivec2(2, 0)), tangent(texel, ivec2(0, 2))));
    int near_holes = holes_along(eye, direction);
#ifdef PLAIN
    const float jitter = 0.5;
    const vec3 scatter = vec3(0.0);
    // A ray is lit once, at the mean of the places where it is stopped.
    vec4 stops = vec4(0.0);  // Their sum, and that of their creases.
    int stopper = 0;
#else
    // Any three by three pixels, which the next pass blends, have all nine of these.
    ivec2 cell = ivec2(gl_FragCoord.xy) % 3;
    float jitter = (float((cell.x * 3 + cell.y * 7) % 9) + 0.5) / 9.0;
    vec3 scatter = vec3(cell.x - 1, 0.0, cell.y - 1);
#endif

    vec3 glow = vec3(0.0);
    float clear = 1.0, fogged = fog_before(direction, t);
    for (int n = 0; n < steps * 6 && t < end && clear > 0.02; ++n) {
        // The finest cloud that the ray is in sets the stride. Between clouds it leaps.
        int inside = 0;
        float stride = end - t;
        for (int set = met; set != 0; set &= set - 1) {
            int i = lowest(set);
            vec2 span = crossing(clouds[i], eye, direction);
            float own = max(clouds[i].voxel * 12.0, min(span.y - span.x, clouds[i].voxel *
                30.0) * 0.8) / float(steps);
            if (t < span.y) stride = min(stride, max(own, span.x - t));
            if (t < span.y && t + own > span.x) inside |= 1 << i;
        }
        float along = t + stride * jitter, depth = 0.0;
        vec3 at = eye + direction * along, lit = vec3(0.0);
        vec4 own_stop = vec4(0.0);
        for (; inside != 0; inside &= inside - 1) {
            int index = lowest(inside);
            Cloud cloud = clouds[index];
            // Beside the surface that ends the ray, the grid is read a little way off it. So smoke
            // on this side reaches right up to it, and smoke on the other side does not show.
            float off = max(1.3 * cloud.voxel - dot(direction, normal) * (along - reach), 0.0);
            vec3 read_at =
                at + normal * off * (1.0 - smoothstep(4.0, 9.0, (reach - along) / cloud.voxel));
            vec2 grid = grid_at(cloud, read_at);
            // A loop and not a branch, since a software renderer runs a branch that no pixel takes.
            for (; grid.r > 0.01; grid.r = 0.0) {
                float rough = crease(cloud, at);
                float own = density_of(grid, rough, near_holes, at) * cloud.opacity * stride;
#ifdef PLAIN
                lit += own * cloud.colour;
                own_stop += own * vec4(read_at, rough);
                if (clear > 0.5 && own > 0.0) stopper = index;
#else
                lit += own * cloud.colour * light_at(cloud, read_at, rough, scatter);
#endif
                depth += own;
            }
        }
        float stopped = clear * (1.0 - exp(-depth));
        glow += lit * stopped / max(depth, 1e-6);
#ifdef PLAIN
        stops += own_stop * stopped / max(depth, 1e-6);
#endif
        clear -= stopped;
        t += stride;
    }
#ifdef PLAIN
    stops /= max(1.0 - clear, 1e-6);
    glow *= light_at(clouds[stopper], stops.xyz, stops.w, scatter);
#endif
    float cover = min((1.0 - clear) / 0.98, 1.0);
    vec3 light = mix(glow / max(1.0 - clear, 1e-6), lit_air(horizon, direction), fogged);
    pixel = vec4(develop(light).rgb * cover, cover);
}
#endif
