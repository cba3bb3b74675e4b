// One triangle over the whole picture, behind everything else.

VARYING vec3 direction;

#ifdef VERTEX
uniform vec3 forward, to_right_edge, to_top_edge;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    direction = forward + corner.x * to_right_edge + corner.y * to_top_edge;
    gl_Position = vec4(corner, 1.0, 1.0);
}
#endif

#ifdef FRAGMENT
out vec4 pixel;

void main() { pixel = develop(sky(normalize(direction))); }
#endif
