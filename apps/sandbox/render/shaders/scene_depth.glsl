// For passes that read the depth of what is drawn. Unless they have OWN_VERTICES, they cover the
// picture with one triangle.

#if defined(VERTEX) && !defined(OWN_VERTICES)
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
}
#endif

#ifdef FRAGMENT
uniform sampler2D scene_depth;
uniform float near_plane, far_plane;

// Metres before the eye, along the camera's axis.
float depth_at(ivec2 texel) {
    float stored =
        texelFetch(scene_depth, clamp(texel, ivec2(0), textureSize(scene_depth, 0) - 1), 0).r;
    return near_plane / (1.0 - stored * (1.0 - near_plane / far_plane));
}
#endif
