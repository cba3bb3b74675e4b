// Leaves out the game's own ground where a patch stands in for it. See HoleMasks.

#define HOLED

uniform int patch_count;
uniform mat3x4 to_mask[32];  // From a place to a patch's box, which reaches from 0 to 1.
uniform ivec3 mask_table[32];  // Its columns and rows, and where its table is in `masks`.
uniform usamplerBuffer masks;

bool is_hole(vec3 at) {
    for (int i = 0; i < patch_count; ++i) {
        vec3 within = vec4(at, 1.0) * to_mask[i];
        if (any(lessThan(within, vec3(0.0))) || any(greaterThanEqual(within, vec3(1.0)))) continue;
        ivec3 table = mask_table[i];
        ivec2 texel = min(ivec2(within.xz * vec2(table.xy)), table.xy - 1);
        int entry = table.z + (texel.y >> 5) * ((table.x + 31) >> 5) + (texel.x >> 5);
        uint row = texelFetch(masks, int(texelFetch(masks, entry).r) + (texel.y & 31)).r;
        if ((row >> uint(texel.x & 31) & 1u) != 0u) return true;
    }
    return false;
}
