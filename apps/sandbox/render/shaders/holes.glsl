// Leaves out the game's own ground where a patch stands in for it.

#define HOLED

uniform int patch_count;
uniform mat4 to_mask[16];  // From a place to a patch's box, which reaches from 0 to 1.
uniform vec3 mask_area[16];  // Its columns and rows in `masks`, and its first row there.
uniform sampler2D masks;

bool is_hole(vec3 at) {
    for (int i = 0; i < patch_count; ++i) {
        vec3 within = (to_mask[i] * vec4(at, 1.0)).xyz;
        if (any(lessThan(within, vec3(0.0))) || any(greaterThanEqual(within, vec3(1.0)))) continue;
        ivec2 texel = ivec2(within.xz * mask_area[i].xy + vec2(0.0, mask_area[i].z));
        if (texelFetch(masks, texel, 0).r > 0.5) return true;
    }
    return false;
}
