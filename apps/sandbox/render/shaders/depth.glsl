// Draws a piece into a shadow map.

#ifdef VERTEX
uniform mat4 to_clip;
uniform vec3 offset;
layout(location = 0) in vec3 position;

void main() { gl_Position = to_clip * vec4(position + offset, 1.0); }
#endif

#ifdef FRAGMENT
void main() {}
#endif
