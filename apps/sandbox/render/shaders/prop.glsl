// The props of one model.

#ifdef VERTEX
uniform bool is_held;

layout(location = 5) in vec3 origin;
layout(location = 6) in vec3 scale;
layout(location = 7) in vec3 colour;

void main() {
    place = origin + turn(position * scale);
    image_place = uv;
    gl_Position = to_clip * vec4(place, 1.0);
#ifndef DEPTH_ONLY
    // What is held may reach into a wall, so it gets the light that the eye has.
    if (is_held) place = mix(eye, place, 0.1);
    smooth_normal = turn(normal / scale);
    surface_colour = painted(colour);
    vec3 above = (is_held ? eye : origin) + vec3(0.0, roof_texel + voxel_size, 0.0);
    openness = 0.0;
    for (int i = 0; i < 6; ++i) {
        vec3 aside = vec3(cos(2.4 * float(i)), 0.6, sin(2.4 * float(i)));
        openness += open_to_sky(above + aside * voxel_size * float(i)) / 6.0;
    }
#endif
    finish_vertex();
}
#endif
