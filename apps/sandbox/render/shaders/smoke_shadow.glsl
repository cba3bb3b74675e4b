// The share of the sunlight that one cloud stops, into a map that faces the sun. Only smoke that
// the sun reaches counts. That all lies before the first solid thing, so the map needs no depth.

VARYING vec3 start;  // Of a ray, on the sun's side of the cloud.

#ifdef VERTEX
uniform mat4 to_smoke_map;
uniform vec3 middle, across, along;  // Of a square that hides the cloud from the sun.

void main() {
    start = middle + across * float((gl_VertexID & 1) * 2 - 1) + along * float((gl_VertexID & 2) - 1);
    gl_Position = vec4((to_smoke_map * vec4(start, 1.0)).xy, 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
uniform vec3 to_sun;
uniform int steps;

out vec4 pixel;

void main() {
    Cloud cloud = clouds[0];
    vec3 direction = -to_sun + vec3(equal(to_sun, vec3(0.0))) * 1e-7;
    vec2 span = crossing(cloud, start, direction);
    int near_holes = holes_along(start, direction);
    float stride = max((span.y - span.x) / float(steps), 0.5 * cloud.voxel), depth = 0.0;
    for (float t = span.x + 0.5 * stride; t < span.y; t += stride) {
        vec3 at = start + direction * t;
        depth += density_of(grid_at(cloud, at), crease(cloud, at), near_holes, at) * sun_at(at);
    }
    // Some of the light that smoke stops is only scattered onwards.
    pixel = vec4(0.9 * (1.0 - exp(-0.6 * depth * stride * cloud.opacity)));
}
#endif
