// Draws a piece into a shadow map.

VARYING vec3 place;

#ifdef VERTEX
uniform mat4 to_clip;
uniform vec3 offset;
uniform mat3 turn;
layout(location = 0) in vec3 position;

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
