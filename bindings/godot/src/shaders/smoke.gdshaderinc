// Marches through a cloud's box, up to the nearest surface. The box is a cube of one unit.
render_mode unshaded, cull_front, depth_test_disabled, depth_draw_never, fog_disabled;

const int STEPS = 40;

uniform sampler3D density : filter_linear, repeat_disable;
uniform sampler2D depths : hint_depth_texture, filter_nearest;
uniform vec3 least;
uniform vec3 size;
uniform vec3 colour : source_color;
uniform float opacity;
uniform vec3 to_sun = vec3(0.0, 1.0, 0.0);
uniform vec3 sunlight = vec3(1.0);
// The two ends of each hole, with their radii.
uniform vec4 holes[32];
uniform int hole_count;

float smoke_at(vec3 at) {
	return textureLod(density, (at - least) / size, 0.0).r;
}

float outside_holes(vec3 at) {
	float left = 1.0;
	for (int i = 0; i < hole_count; i++) {
		vec4 from = holes[2 * i];
		vec4 along = holes[2 * i + 1] - from;
		float share = dot(at - from.xyz, along.xyz) / max(dot(along.xyz, along.xyz), 1e-6);
		vec4 nearest = from + along * clamp(share, 0.0, 1.0);
		left *= smoothstep(0.8 * nearest.w, nearest.w + 0.01, distance(at, nearest.xyz));
	}
	return left;
}

void fragment() {
	float depth = texture(depths, SCREEN_UV).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 2.0 - 1.0;
#endif
	vec4 surface = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, depth, 1.0);
	vec3 eye = INV_VIEW_MATRIX[3].xyz;
	vec3 way = normalize(mat3(INV_VIEW_MATRIX) * VERTEX);
	vec3 to_least = (least - eye) / way;
	vec3 to_most = (least + size - eye) / way;
	vec3 entries = min(to_least, to_most);
	float from = max(max(entries.x, entries.y), max(entries.z, 0.0));
	float to = min(length(VERTEX), length(surface.xyz / surface.w));
	float stride = max(to - from, 0.0) / float(STEPS);
	float dither = fract(52.9829189 * fract(dot(FRAGCOORD.xy, vec2(0.06711056, 0.00583715))));

	float through = 1.0;
	vec3 light = vec3(0.0);
	for (int i = 0; i < STEPS && through > 0.01; i++) {
		vec3 at = eye + way * (from + (float(i) + dither) * stride);
		float here = smoke_at(at);
		if (here > 0.0) {
			float shade = 0.5 * smoke_at(at + to_sun * 0.5) + smoke_at(at + to_sun * 1.5);
			float taken = through * (1.0 - exp(-here * outside_holes(at) * opacity * stride));
			light += taken * (0.35 + 0.65 * sunlight * exp(-shade * opacity));
			through -= taken;
		}
	}
	ALPHA = min((1.0 - through) / 0.99, 1.0);
	light /= max(1.0 - through, 1e-4);
	ALBEDO = colour * (OUTPUT_IS_SRGB ? pow(light, vec3(1.0 / 2.2)) : light);
}
