// What ground.glsl draws, with its variants, for PLAIN. The colours of the layers blend, but each
// triangle has one pattern, along one axis.

VARYING vec4 own_place;  // In the space of the patterns; and how strongly they show.
flat VARYING vec4 grain;  // The pattern and its scale; 1 if it lies along X, and 1 if along Y.
flat VARYING vec2 sunwards;  // How the pattern's slope takes away sunlight.
#ifdef IMAGES
flat VARYING vec2 picture;  // The layer of the image or less than 0, and its scale.
#endif
#ifdef COATED
VARYING vec2 image_place;
#endif

vec2 along_grain(vec3 v) { return vec2(mix(v.x, v.z, grain.z), mix(v.y, v.z, grain.w)); }

#ifdef VERTEX
uniform mat3 turn;
uniform vec3 offset, pattern_offset;
uniform vec4 looks[8];  // As in ground.glsl.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_blend;
layout(location = 3) in vec2 uv;

const float rock_image = -2.0;

void main() {
    place = turn * position + offset;
    gl_Position = to_clip * vec4(place, 1.0);
    vec3 normal = turn * vertex_normal;
    openness = find_openness(normal, 3);

#ifdef COATED
    image_place = uv;
    vec4 look = looks[0], more = looks[1];
    vec3 colour = look.rgb * pow(vertex_blend.rgb, vec3(2.2));
    grain.xy = vec2(look.w, more.x);
    float strength = look.w < 0.0 ? 0.0 : 1.0, height = 1.0;
#else
    vec4 weights = vertex_blend * vertex_blend;
    float most = max(max(weights.x, weights.y), max(weights.z, weights.w));
    bvec3 is_most = equal(weights.xyz, vec3(most));
    vec4 look = is_most.x ? looks[0] : is_most.y ? looks[2] : is_most.z ? looks[4] : looks[6];
    vec4 more = is_most.x ? looks[1] : is_most.y ? looks[3] : is_most.z ? looks[5] : looks[7];
    vec3 colour = (mat4(looks[0], looks[2], looks[4], looks[6]) * weights).rgb /
                  dot(weights, vec4(1.0));
    // Far off a larger pattern takes over: rock's own, or else soft noise.
    bool rock = more.w == rock_image;
    float past = distance(place, eye) - (rock ? 28.0 : 40.0);
    grain.xy = past < 0.0 ? vec2(look.w, more.x) : vec2(rock ? look.w : 0.0, 1.0 / (rock ? 32.0 : 64.0));
    float strength = min(0.5 + abs(past) / 24.0, 1.0), height = past < 0.0 || rock ? 1.2 : 0.6;
    if (past >= 0.0) strength *= more.w < 0.0 ? 0.8 * (1.0 - look.b) : 0.2;
#endif
    light_vertex(colour, more.yz, normal);

    own_place = vec4(position + pattern_offset, strength);
    vec3 share = abs(vertex_normal);
    grain.w = step(max(share.x, share.z), share.y);
    grain.z = step(share.z, share.x) * (1.0 - grain.w);
    float facing = dot(normal, to_sun);
    sunwards = along_grain((to_sun - normal * facing) * turn) * height / max(facing, 0.35);
#ifdef IMAGES
    picture = more.wx;
#endif
}
#endif

#ifdef FRAGMENT
uniform sampler2DArray images;
uniform sampler2D image;
uniform vec2 dithers;

out vec4 pixel;

void main() {
    // Sharper than the default, because ground is mostly seen at a slant and would blur.
    const float bias = -1.0;
    vec2 at = along_grain(own_place.xyz);
    vec4 texel = (texture(patterns, vec3(at * grain.y, grain.x), bias) * 2.0 - 1.0) * own_place.w;
    vec3 tint = max((1.0 + texel.r) * (1.0 + texel.g * vec3(0.6, 0.0, -0.5)), 0.0);
#ifdef IMAGES
    vec3 shown = texture(images, vec3(at * picture.y, picture.x), bias).rgb;
    if (picture.x >= 0.0) tint *= shown;
#endif
#ifdef COATED
    tint *= texture(image, image_place).rgb;
#endif
    pixel = lit_pixel(tint, clamp(1.0 - dot(texel.ba, sunwards), 0.0, 1.6));
#ifdef FADING
    float dither = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
    if (dither < dithers.x || dither >= dithers.y) discard;
#endif
#ifdef HOLED
    if (is_hole(place)) discard;
#endif
}
#endif
