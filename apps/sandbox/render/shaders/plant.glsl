// The plants of one plot: lit, or with DEPTH_ONLY into a shadow map.

#ifdef VERTEX
uniform vec3 offset;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 paint;
layout(location = 3) in vec4 foot_and_scale;
layout(location = 4) in vec4 rotation;

vec3 turn(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }
#endif

#ifdef DEPTH_ONLY
#ifdef VERTEX
uniform mat4 to_clip;

void main() {
    gl_Position = to_clip * vec4(offset + foot_and_scale.xyz + turn(position) * foot_and_scale.w, 1.0);
}
#else
void main() {}
#endif

#else
VARYING vec3 smooth_normal, surface_colour;

#ifdef VERTEX
uniform vec3 colour;
uniform float type_distance, radius;

void main() {
    vec3 foot = offset + foot_and_scale.xyz;
    // Two unrelated numbers from -1 to 1, from the one random thing that a plant has: its turn.
    vec2 luck = fract(rotation.y * vec2(37.0, 91.0)) * 2.0 - 1.0;
    // Plants shrink away, each at its own distance, so that their edge is no line.
    float far = distance(foot, eye) / type_distance;
    float scale = foot_and_scale.w * (1.0 - smoothstep(0.8, 0.9, far + 0.1 * luck.x));
    place = foot + turn(position) * scale;
    smooth_normal = turn(normal);
    surface_colour = paint.rgb + paint.a * colour * (1.0 + 0.15 * luck.x) *
                                     (1.0 + luck.y * vec3(0.22, 0.04, -0.1) * (1.0 - colour.b / max(colour.g, 0.001)));
    vec3 above = foot + vec3(0.0, radius * scale + 2.0 * roof_texel + voxel_size, 0.0);
    openness = reached(roof_map, (to_roof_map * vec4(above, 1.0)).xyz);
    gl_Position = to_clip * vec4(place, 1.0);
}
#else
out vec4 pixel;

void main() {
    vec3 normal = normalize(smooth_normal);
    pixel = shade(surface_colour, normal, normal);
}
#endif
#endif
