// What plants and props share: a model's instances, lit or with DEPTH_ONLY into a shadow map.
// With TEXTURED it has an image, which cuts it away where that is clear.

VARYING vec3 smooth_normal, surface_colour;
VARYING vec2 image_place;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 paint;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 rotation;

vec3 turn(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

vec3 painted(vec3 given) { return paint.a < 0.0 ? paint.rgb * given : paint.rgb + paint.a * given; }

// Once all that goes to the pixels is set.
void finish_vertex() {
#if defined(PLAIN) && !defined(DEPTH_ONLY)
    light_vertex(surface_colour, vec2(1.0, 0.0), normalize(smooth_normal));
#endif
}
#endif

#ifdef FRAGMENT
uniform sampler2D image;

out vec4 pixel;

void main() {
    vec4 texel = vec4(1.0);
#ifdef TEXTURED
    texel = texture(image, image_place);
    if (texel.a < 0.4) discard;
#endif
#ifdef DEPTH_ONLY
#elif defined(PLAIN) && defined(TEXTURED)
    pixel = lit_pixel(texel.rgb, 1.0);
#elif defined(PLAIN)
    pixel = vec4(screen_colour, 1.0);
#else
    vec3 normal = normalize(smooth_normal);
    pixel = shade(surface_colour * texel.rgb, vec2(1.0, 0.0), normal, normal);
#endif
}
#endif
