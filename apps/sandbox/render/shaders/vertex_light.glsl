// With PLAIN, vertices are lit and fogged, and a pixel adds only the sun's near shadows. On a
// software renderer a matrix among the uniforms costs each pixel more than a texture does, so
// pixels read none. SMOKY is for a frame in which smoke casts a shadow. With
// VERTEX_SHADOWS, for small or far triangles, vertices read those shadows too.

#ifdef PLAIN
VARYING vec3 sun_light, other_light, air_light;
VARYING vec3 screen_colour;  // Of all three, where pixels have nothing to add.
VARYING vec4 near_place;  // And how much the near map counts.
#ifdef SMOKY
VARYING vec2 smoke_place;
#endif

float near_sunshine() {
    float sun = mix(1.0, reached(near_map, near_place.xyz), near_place.w);
#ifdef SMOKY
    sun *= past_smoke(smoke_place);
#endif
    return sun;
}

#ifdef VERTEX
// `place` and `openness` are set.
void light_vertex(vec3 colour, vec2 finish, vec3 normal) {
    Light light = light_of(colour, finish, normal, normal);
    vec4 air = air_before(mix(1.0, openness, receives_shadows));
    near_place.xyz = in_near_map(normal);
    float outside = past_edge(near_place.xy);
    near_place.w = (1.0 - outside) * receives_shadows;
    float far_light = mix(1.0, far_sunshine(normal), outside * receives_shadows);
    sun_light = light.sun * far_light * (1.0 - air.a);
    other_light = light.rest * (1.0 - air.a);
    air_light = air.rgb;
#ifdef SMOKY
    smoke_place = receives_shadows > 0.0 ? in_smoke_map() : vec2(1.0);
#endif
#ifdef VERTEX_SHADOWS
    sun_light *= near_sunshine();
    screen_colour = develop(sun_light + other_light + air_light).rgb;
#endif
}
#endif

#ifdef FRAGMENT
// `tint` multiplies all of the vertices' light, and `relief` that of the sun.
vec4 lit_pixel(vec3 tint, float relief) {
#ifndef VERTEX_SHADOWS
    relief *= near_sunshine();
#endif
    return develop(tint * (sun_light * relief + other_light) + air_light);
}
#endif
#endif
