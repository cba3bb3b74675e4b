// For the shader of ground that has a KarstPatch, which sets these uniforms. In fragment():
//     if (karst_is_hole((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz)) { discard; }

uniform sampler2D karst_holes_0 : hint_default_black, filter_nearest, repeat_disable;
uniform sampler2D karst_holes_1 : hint_default_black, filter_nearest, repeat_disable;
uniform sampler2D karst_holes_2 : hint_default_black, filter_nearest, repeat_disable;
uniform sampler2D karst_holes_3 : hint_default_black, filter_nearest, repeat_disable;
// Of each patch: its least X and Z, and then its size.
uniform vec4 karst_areas[4];

bool karst_is_in(sampler2D holes, vec4 area, vec3 place) {
	vec2 uv = (place.xz - area.xy) / max(area.zw, vec2(1e-6));
	return uv == clamp(uv, 0.0, 1.0) && textureLod(holes, uv, 0.0).r > 0.5;
}

bool karst_is_hole(vec3 place) {
	return karst_is_in(karst_holes_0, karst_areas[0], place)
			|| karst_is_in(karst_holes_1, karst_areas[1], place)
			|| karst_is_in(karst_holes_2, karst_areas[2], place)
			|| karst_is_in(karst_holes_3, karst_areas[3], place);
}
