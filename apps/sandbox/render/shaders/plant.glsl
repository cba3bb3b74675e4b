// The plants of one plot.

#ifdef VERTEX
uniform vec3 offset, colour;
uniform float type_distance, radius;

layout(location = 5) in vec4 foot_and_scale;

void main() {
    vec3 foot = offset + foot_and_scale.xyz;
    float scale = foot_and_scale.w;
#ifndef DEPTH_ONLY
    // Two unrelated numbers from -1 to 1, from the one random thing that a plant has: its turn.
    vec2 luck = fract(rotation.y * vec2(37.0, 91.0)) * 2.0 - 1.0;
    // Plants shrink away, each at its own distance, so that their edge is no line.
    scale *= 1.0 - smoothstep(0.8, 0.9, distance(foot, eye) / type_distance + 0.1 * luck.x);
    smooth_normal = turn(normal);
    float leafy = clamp(1.0 - colour.b / max(colour.g, 0.001), 0.0, 1.0);
    surface_colour =
        painted(colour * (1.0 + 0.15 * luck.x) * (1.0 + luck.y * vec3(0.22, 0.04, -0.1) * leafy));
    openness = open_to_sky(foot + vec3(0.0, radius * scale + roof_texel + voxel_size, 0.0));
#endif
    place = foot + turn(position) * scale;
    image_place = uv;
    gl_Position = to_clip * vec4(place, 1.0);
    finish_vertex();
}
#endif
