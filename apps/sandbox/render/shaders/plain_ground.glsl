// What ground.glsl draws, with its variants, for PLAIN. The colours of the layers blend, but each
// triangle has one pattern, along one axis.

VARYING vec4 own_place;  // In the space of the patterns; and how strongly they show.
flat VARYING vec2 grain;  // The pattern and its scale.
flat VARYING vec3 sunwards;  // How the pattern's slope takes away sunlight.
#ifdef IMAGES
flat VARYING vec2 picture;  // The layer of the image or less than 0, and its scale.
#endif
#ifdef COATED
VARYING vec2 image_place;
#endif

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
    grain = vec2(look.w, more.x);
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
    grain = past < 0.0 ? vec2(look.w, more.x)
                       : vec2(rock ? look.w : 0.0, 1.0 / (rock ? 32.0 : 64.0));
    float strength = min(0.5 + abs(past) / 24.0, 1.0), height = past < 0.0 || rock ? 1.2 : 0.6;
    if (past >= 0.0) strength *= more.w < 0.0 ? 0.8 * (1.0 - look.b) : 0.2;
#endif
    light_vertex(colour, more.yz, normal);

    own_place = vec4(position + pattern_offset, strength);
    float facing = dot(normal, to_sun);
    sunwards = (to_sun - normal * facing) * turn * height / max(facing, 0.35);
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
    // Level ground wins a close match, so that a slope is not a patchwork.
    vec3 face = abs(cross(dFdx(own_place.xyz), dFdy(own_place.xyz))) * vec3(1.0, 1.3, 1.01);
    bool is_level = face.y >= max(face.x, face.z);
    bvec2 takes_z = bvec2(!is_level && face.x > face.z, is_level);
    vec2 at = mix(own_place.xy, own_place.zz, takes_z);
    vec4 texel = (texture(patterns, vec3(at * grain.y, grain.x), bias) * 2.0 - 1.0) * own_place.w;
    vec3 tint = max((1.0 + texel.r) * (1.0 + texel.g * vec3(0.6, 0.0, -0.5)), 0.0);
#ifdef IMAGES
    vec3 shown = texture(images, vec3(at * picture.y, picture.x), bias).rgb;
    if (picture.x >= 0.0) tint *= shown;
#endif
#ifdef COATED
    tint *= texture(image, image_place).rgb;
#endif
    float relief = 1.0 - dot(texel.ba, mix(sunwards.xy, sunwards.zz, takes_z));
    pixel = lit_pixel(tint, clamp(relief, 0.0, 1.6));
#ifdef FADING
    float dither = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
    if (dither < dithers.x || dither >= dithers.y) discard;
#endif
#ifdef HOLED
    if (is_hole(place)) discard;
#endif
}
#endif
