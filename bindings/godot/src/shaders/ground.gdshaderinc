// Blends up to four materials, each projected along the three axes.
// COLOR has their weights. Each half of UV has the id of one, plus 256 times that of the next.

// For each id: its colour with its roughness; and its tiling, metal, texture and normal map.
uniform vec4 colours[256] : source_color;
uniform vec4 surfaces[256];
uniform sampler2DArray textures : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray normal_maps : filter_linear_mipmap_anisotropic, repeat_enable;
// A level of detail that fades is drawn where the dither is in this range.
uniform vec2 shown = vec2(0.0, 1.0);

varying vec4 weights;
varying flat vec4 ids;
varying vec3 place;
varying vec3 outward;

void vertex() {
	weights = COLOR;
	ids = vec4(mod(UV, 256.0), floor(UV / 256.0)).xzyw + 0.5;
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	outward = mat3(MODEL_MATRIX) * NORMAL;
#ifdef MOVES
	place = VERTEX;
#endif
}

float lattice(vec3 cell) {
	uvec3 bits = uvec3(ivec3(cell)) * uvec3(1597334673u, 3812015801u, 2798796415u);
	return float(((bits.x ^ bits.y ^ bits.z) * 1597334673u) >> 8u) / 16777216.0;
}

// From -0.5 to 0.5. It fades out where a pixel is larger than its bumps.
float noise(vec3 at, float pixel) {
	vec3 cell = floor(at);
	vec3 t = smoothstep(0.0, 1.0, at - cell);
	vec2 o = vec2(0.0, 1.0);
	vec4 near = vec4(lattice(cell), lattice(cell + o.yxx), lattice(cell + o.xyx), lattice(cell + o.yyx));
	vec4 far = vec4(lattice(cell + o.xxy), lattice(cell + o.yxy), lattice(cell + o.xyy), lattice(cell + o.yyy));
	vec4 face = mix(near, far, t.z);
	vec2 edge = mix(face.xy, face.zw, t.y);
	return (mix(edge.x, edge.y, t.x) - 0.5) * (1.0 - smoothstep(0.3, 1.0, pixel));
}

vec3 project(sampler2DArray maps, float layer, vec3 at, vec3 sides) {
	return texture(maps, vec3(at.z, -at.y, layer)).rgb * sides.x
			+ texture(maps, vec3(at.xz, layer)).rgb * sides.y
			+ texture(maps, vec3(at.x, -at.y, layer)).rgb * sides.z;
}

// How far a normal map leans the normal, along the world's axes.
vec3 lean(float layer, vec3 at, vec3 sides) {
	vec2 x = texture(normal_maps, vec3(at.z, -at.y, layer)).xy * 2.0 - 1.0;
	vec2 y = texture(normal_maps, vec3(at.xz, layer)).xy * 2.0 - 1.0;
	vec2 z = texture(normal_maps, vec3(at.x, -at.y, layer)).xy * 2.0 - 1.0;
	return vec3(0.0, x.y, x.x) * sides.x + vec3(y.x, 0.0, -y.y) * sides.y + vec3(z, 0.0) * sides.z;
}

void fragment() {
#ifdef FADES
	float dither = fract(52.9829189 * fract(dot(FRAGCOORD.xy, vec2(0.06711056, 0.00583715))));
	if (dither < shown.x || dither >= shown.y) {
		discard;
	}
#endif
	vec3 normal = normalize(outward);
	vec3 sides = pow(abs(normal), vec3(4.0));
	sides /= sides.x + sides.y + sides.z;
	float pixel = length(fwidth(place));
	float grain = 0.16 * noise(place * 0.23, pixel * 0.23) + 0.18 * noise(place * 2.1, pixel * 2.1)
			+ 0.2 * noise(place * 13.0, pixel * 13.0);

	ALBEDO = vec3(0.0);
	ROUGHNESS = 0.0;
	METALLIC = 0.0;
	SPECULAR = 0.2;
	for (int i = 0; i < 4; i++) {
		vec4 colour = colours[int(ids[i])];
		vec4 surface = surfaces[int(ids[i])];
		vec3 albedo = colour.rgb * (1.0 + grain * (OUTPUT_IS_SRGB ? 1.0 : 2.2));
		if (surface.z >= 0.0) {
			albedo = project(textures, surface.z, place * surface.x, sides);
		}
		if (surface.w >= 0.0) {
			normal += lean(surface.w, place * surface.x, sides) * weights[i];
		}
		ALBEDO += albedo * weights[i];
		ROUGHNESS += colour.a * weights[i];
		METALLIC += surface.y * weights[i];
	}
	NORMAL = normalize(mat3(VIEW_MATRIX) * normal);
}
