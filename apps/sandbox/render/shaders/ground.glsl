// A piece of ground, or with COATED a section of an object. With IMAGES its looks may have the
// user's images, and with FADING it shows in some pixels only.

uniform mat3 turn;

VARYING vec3 own_place, own_normal;  // In the space of the patterns, which turns with the piece.
VARYING vec4 blend;  // The weights of the layers, or the colour of an object.
#ifdef COATED
VARYING vec2 image_place;
#endif

#ifdef VERTEX
uniform vec3 offset, pattern_offset;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_blend;
layout(location = 3) in vec2 uv;

invariant gl_Position;  // To the bit as in depth.glsl.

void main() {
    place = turn * position + offset;
    own_place = position + pattern_offset;
    own_normal = vertex_normal;
    blend = vertex_blend;
#ifdef COATED
    image_place = uv;
#endif
    openness = find_openness(turn * vertex_normal, 12);
    gl_Position = to_clip * vec4(place, 1.0);
}
#endif

#ifdef FRAGMENT
// Two for each layer: its colour and pattern; and its tiling, roughness, metal and image.
uniform vec4 looks[8];
uniform sampler2DArray images;
uniform vec2 dithers;  // The range of those in which it shows.

out vec4 pixel;

const float rock_image = -2.0;

// A pattern at one point: brightness and warmth about zero, and the slope of its relief.
struct Grain {
    vec2 tone;
    vec3 slope;
};

// Where the patterns are read. The derivatives are taken once, outside all branches.
struct Projection {
    vec3 at, dx, dy;
    vec3 shares;  // Of the three axes.
};

vec4 read(float pattern, vec2 at, vec2 dx, vec2 dy) {
    return textureGrad(patterns, vec3(at, pattern), dx, dy) * 2.0 - 1.0;
}

Grain project(float pattern, Projection p, float scale) {
    vec3 at = p.at * scale, dx = p.dx * scale, dy = p.dy * scale;
    Grain grain = Grain(vec2(0.0), vec3(0.0));
    // A loop and not three branches, since a software renderer runs a branch that no pixel takes.
    for (vec3 left = p.shares; left.x + left.y + left.z > 0.0;) {
        vec3 axis = left.y > 0.0 ? vec3(0, 1, 0) : left.x > 0.0 ? vec3(1, 0, 0) : vec3(0, 0, 1);
        mat2x3 plane = mat2x3(1.0 - axis.x, 0.0, axis.x, 0.0, 1.0 - axis.y, axis.y);
        vec4 texel = read(pattern, at * plane, dx * plane, dy * plane) * dot(left, axis);
        grain.tone += texel.rg;
        grain.slope += plane * texel.ba;
        left *= 1.0 - axis;
    }
    return grain;
}

// The colour of an image, or white if the layer is negative.
vec3 picture(float layer, Projection p, float scale) {
#ifdef IMAGES
    vec3 at = p.at * scale, dx = p.dx * scale, dy = p.dy * scale;
    if (layer >= 0.0) {
        return textureGrad(images, vec3(at.zy, layer), dx.zy, dy.zy).rgb * p.shares.x +
               textureGrad(images, vec3(at.xz, layer), dx.xz, dy.xz).rgb * p.shares.y +
               textureGrad(images, vec3(at.xy, layer), dx.xy, dy.xy).rgb * p.shares.z;
    }
#endif
    return vec3(1.0);
}

vec3 vary(vec3 colour, vec2 tone) {
    return colour * max((1.0 + tone.x) * (1.0 + tone.y * vec3(0.6, 0.0, -0.5)), 0.0);
}

Projection projection(vec3 at, vec3 normal) {
    vec3 shares = max(normal * normal - 0.2, 0.0);
    shares *= shares;
    // Less than a pixel's width, because ground is mostly seen at a slant and would blur.
    return Projection(at, dFdx(at) * 0.6, dFdy(at) * 0.6, shares / dot(shares, vec3(1.0)));
}

vec3 tilted(vec3 normal, vec3 slope) {
    return normalize(normal - slope + normal * dot(slope, normal));
}

// Both give the colour and the finish, and tilt the normal by the relief.
#ifdef COATED
uniform sampler2D image;

vec3 surface(inout vec3 normal, out vec2 finish) {
    Projection p = projection(own_place, normal);
    vec3 colour = looks[0].rgb * pow(blend.rgb, vec3(2.2)) * texture(image, image_place).rgb;
    finish = looks[1].yz;
    if (looks[0].w < 0.0) return colour;
    Grain grain = project(looks[0].w, p, looks[1].x);
    normal = tilted(normal, grain.slope);
    return vary(colour * picture(looks[1].w, p, looks[1].x), grain.tone);
}
#else
vec3 surface(inout vec3 normal, out vec2 finish) {
    Projection p = projection(own_place, normal);
    vec2 patches = soft_noise(p.at.xz / 256.0, 2.0) * vec2(0.7, 0.5);
    float remote = smoothstep(15.0, 90.0, distance(place, eye));

    vec3 colour = vec3(0.0), slope = vec3(0.0);
    float total = 0.0;
    finish = vec2(0.0);
    for (vec4 left = max(blend - 0.04, 0.0); dot(left, vec4(1.0)) > 0.0;) {
        int i = left.x > 0.0 ? 0 : left.y > 0.0 ? 1 : left.z > 0.0 ? 2 : 3;
        vec4 pick = vec4(equal(ivec4(i), ivec4(0, 1, 2, 3)));
        vec4 look = mat4(looks[0], looks[2], looks[4], looks[6]) * pick;
        vec4 more = mat4(looks[1], looks[3], looks[5], looks[7]) * pick;
        Grain grain = project(look.w, p, more.x);
        // With distance a far larger pattern takes over, before the small one is seen to repeat.
        // Rock looks alike at every scale; all else gets soft noise.
        bool rock = more.w == rock_image;
        Grain wide = project(rock ? look.w : 0.0, p, rock ? 1.0 / 64.0 : 1.0 / 32.0);
        // The bright, raised parts of a pattern win, so that materials interlock and do not smear.
        float weight = dot(left, pick) * (1.1 + grain.tone.x);
        weight *= weight;
        weight *= weight;
        // Pale ground, such as snow, would look stained with the patches of dark ground. So would
        // an image.
        float stain = more.w < 0.0 ? 1.0 - look.b : 0.25 * remote;
        colour += weight * vary(vary(look.rgb * picture(more.w, p, more.x),
                                     grain.tone * (1.0 - 0.85 * remote)),
                                (patches + wide.tone * vec2(0.7, 0.4)) * stain);
        slope += weight * (grain.slope * (1.0 - remote) + wide.slope * (rock ? 1.7 * remote : 0.8));
        finish += weight * more.yz;
        total += weight;
        left *= 1.0 - pick;
    }
    normal = tilted(normal, slope / total);
    finish /= total;
    return colour / total;
}
#endif

void main() {
    vec3 flat_normal = normalize(own_normal), normal = flat_normal;
    vec2 finish;
    vec3 colour = surface(normal, finish);
    pixel = shade(colour, finish, turn * flat_normal, turn * normal);
#ifdef FADING
    // The R2 sequence, from the plastic number: any range of it is spread evenly over the pixels.
    float dither = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
    if (dither < dithers.x || dither >= dithers.y) discard;
#endif
#ifdef HOLED
    if (is_hole(place)) discard;
#endif
}
#endif
