// Lines and triangles in plain colours.

VARYING vec4 colour;

#ifdef VERTEX
uniform mat4 to_clip;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 vertex_colour;

void main() {
    colour = vertex_colour;
    gl_Position = to_clip * vec4(position, 1.0);
}
#endif

#ifdef FRAGMENT
out vec4 pixel;

void main() { pixel = vec4(colour.rgb * colour.a, colour.a); }
#endif
