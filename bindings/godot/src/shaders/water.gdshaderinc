// The water's surface, which shows the picture behind it bent and tinted. MURK makes it a sheet over
// the whole picture, for a camera under water.
#ifdef MURK
render_mode unshaded, cull_disabled, depth_test_disabled, depth_draw_never, fog_disabled;
#else
render_mode cull_disabled, depth_draw_always;
#endif

// For each metre: what the water takes of the light.
const vec3 ABSORPTION = vec3(0.42, 0.16, 0.13);

uniform vec3 deep_colour : source_color = vec3(0.06, 0.24, 0.3);
uniform sampler2D depths : hint_depth_texture, filter_nearest;

// Metres from the camera to what is drawn at a place on the screen.
float range_at(vec2 uv, mat4 from_clip) {
	float depth = texture(depths, uv).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 2.0 - 1.0;
#endif
	vec4 point = from_clip * vec4(uv * 2.0 - 1.0, depth, 1.0);
	return length(point.xyz / point.w);
}

#ifdef MURK
uniform float surface;

void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 0.5, 1.0);
}

void fragment() {
	vec4 ahead = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, 0.5, 1.0);
	vec3 way = normalize(mat3(INV_VIEW_MATRIX) * ahead.xyz);
	float to_surface = (surface - INV_VIEW_MATRIX[3].y) / max(way.y, 1e-4);
	float metres = min(range_at(SCREEN_UV, INV_PROJECTION_MATRIX), to_surface);
	ALBEDO = deep_colour * (1.1 + 0.5 * way.y);
	ALPHA = 1.0 - exp(-ABSORPTION.g * (0.7 * metres + 3.0));
}
#else
uniform sampler2D behind : hint_screen_texture, filter_linear, repeat_disable;

varying vec3 place;
varying vec3 flat_normal;

vec2 scatter(vec2 cell) {
	uvec2 whole = uvec2(ivec2(cell));
	uint bits = (whole.x * 1597334677u) ^ (whole.y * 3812015801u);
	bits = (bits ^ (bits >> 15u)) * 2246822519u;
	return vec2(uvec2(bits >> 16u, bits & 65535u)) / 32767.5 - 1.0;
}

// Two unrelated noises from -1 to 1, which fade where a pixel is wider than they are.
vec2 noise_at(vec2 at) {
	vec2 cell = floor(at);
	vec2 share = smoothstep(0.0, 1.0, at - cell);
	vec2 low = mix(scatter(cell), scatter(cell + vec2(1.0, 0.0)), share.x);
	vec2 high = mix(scatter(cell + vec2(0.0, 1.0)), scatter(cell + 1.0), share.x);
	return mix(low, high, share.y) / (1.0 + 2.0 * length(fwidth(at)));
}

// Noise that the flow carries along. Two copies take turns, so that neither is drawn out far.
vec2 carried_noise(vec2 at, vec2 velocity, vec2 size, float time) {
	float phase = fract(time / 1.5);
	vec2 first = noise_at((at - velocity * 1.5 * (phase - 0.5)) / size);
	vec2 second = noise_at((at - velocity * 1.5 * (fract(phase + 0.5) - 0.5)) / size + 7.37);
	return mix(first, second, abs(1.0 - 2.0 * phase));
}

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	flat_normal = NORMAL;
}

void fragment() {
	float speed = length(vec3(UV, UV2.x));
	float depth = UV2.y;
	float steep = 1.0 - smoothstep(0.6, 0.9, normalize(flat_normal).y);
	vec2 swell = noise_at(place.xz / 3.0 + TIME * 0.2) + noise_at(place.zx / 1.3 - TIME * 0.3);
	vec2 ripples = carried_noise(place.xz, UV + 0.05, vec2(0.4), TIME);
	// On a fall it runs down in streaks.
	vec2 streaks =
		carried_noise(vec2(place.x + place.z, place.y), vec2(0.0, -5.0), vec2(0.15, 1.5), TIME);
	ripples = mix(ripples, streaks, steep);
	vec2 tilt = 0.05 * swell + ripples * (0.05 + 0.06 * min(speed, 3.0));
	vec3 normal = normalize(flat_normal + vec3(tilt.x, 0.0, tilt.y));
	NORMAL = mat3(VIEW_MATRIX) * (FRONT_FACING ? normal : -normal);

	// What is in front of the water is not bent into it.
	float range = length(VERTEX);
	float straight = max(range_at(SCREEN_UV, INV_PROJECTION_MATRIX) - range, 0.0);
	vec2 bent = SCREEN_UV + tilt * min(straight, 1.5) * 0.5 / max(range, 3.0);
	if (range_at(bent, INV_PROJECTION_MATRIX) < range) {
		bent = SCREEN_UV;
	}
	float thickness = max(range_at(bent, INV_PROJECTION_MATRIX) - range, 0.0);
	float metres = mix(thickness + min(thickness, max(depth, 0.0)), min(thickness, 1.0), steep);
	// From below, past the critical angle, the surface mirrors the deep.
	vec3 through = FRONT_FACING ? exp(-ABSORPTION * metres)
			: vec3(smoothstep(0.45, 0.7, dot(NORMAL, VIEW)));
	if (OUTPUT_IS_SRGB) {
		through = pow(through, vec3(1.0 / 2.2));
	}

	float froth = max(0.7 * smoothstep(0.3, 3.5, speed), 0.95 * steep * min(speed, 1.0));
	float foam = 0.85 * smoothstep(0.0, 0.7, froth + 0.5 * ripples.x - 0.42) * min(4.0 * froth, 1.0);
	ALBEDO = mix(deep_colour * (1.0 - through.g), vec3(0.9), foam);
	EMISSION = texture(behind, bent).rgb * through * (1.0 - foam);
	ROUGHNESS = mix(0.08, 0.6, foam);
	SPECULAR = FRONT_FACING ? 0.3 : 0.0;
	// It thins out to nothing at the shore, and at the edge of a trickle.
	ALPHA = smoothstep(0.0, 0.06, straight) * smoothstep(-0.13, -0.02, depth);
}
#endif
