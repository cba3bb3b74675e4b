// The depth of a piece alone: for a shadow map, the pre-pass and the tests of occlusion.

VARYING vec3 place;

#ifdef VERTEX
uniform mat4 to_clip;
uniform vec3 offset;
uniform mat3 turn;
layout(location = 0) in vec3 position;

invariant gl_Position;  // To the bit as in ground.glsl.

void main() {
    place = turn * position + offset;
    gl_Position = to_clip * vec4(place, 1.0);
}
#endif

#ifdef FRAGMENT
void main() {
#ifdef HOLED
    if (is_hole(place)) discard;
#endif
}
#endif
