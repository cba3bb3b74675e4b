// The lowest level of the depth pyramid: the furthest depth in each square of 8 by 8 pixels.

#ifdef FRAGMENT
out float furthest;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * 8;
    furthest = 0.0;
#ifdef PLAIN
    // A wrong guess costs only an occlusion query.
    for (int i = 0; i < 4; ++i)
        furthest = max(furthest, depth_at(corner + ivec2(i & 1, i >> 1) * 7));
#else
    for (int i = 0; i < 64; ++i) furthest = max(furthest, depth_at(corner + ivec2(i & 7, i >> 3)));
#endif
}
#endif
