// Lays the marched smoke, which has fewer pixels, over the scene.

#ifdef FRAGMENT
uniform sampler2D marched;
uniform int coarseness;

out vec4 pixel;

void main() {
#ifdef PLAIN
    vec2 at = (gl_FragCoord.xy - 0.5) / float(coarseness) + 0.5;
    pixel = textureLod(marched, at / vec2(textureSize(marched, 0)), 0.0);
#else
    ivec2 here = ivec2(gl_FragCoord.xy), last = textureSize(marched, 0) - 1;
    float depth = depth_at(here), total = 0.0;
    pixel = vec4(0.0);
    for (int i = 0; i < 9; ++i) {
        ivec2 texel = clamp(here / coarseness + ivec2(i % 3, i / 3) - 1, ivec2(0), last);
        vec2 apart = vec2(texel) + 0.5 - gl_FragCoord.xy / float(coarseness);
        // A ray that ended at another depth has passed through other smoke.
        float unlike = abs(depth_at(texel * coarseness) - depth) / depth;
        float weight = exp(-0.25 * dot(apart, apart)) / (0.0002 + pow(unlike, 4.0));
        pixel += texelFetch(marched, texel, 0) * weight;
        total += weight;
    }
    pixel /= total;
#endif
}
#endif
