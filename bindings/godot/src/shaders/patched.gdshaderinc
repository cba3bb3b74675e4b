// Stands in for the StandardMaterial3D of ground that has a patch.
uniform vec4 albedo_color : source_color = vec4(0.8, 0.8, 0.8, 1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white, filter_linear_mipmap_anisotropic;
uniform float roughness = 1.0;
uniform float metallic = 0.0;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset;

void fragment() {
	if (karst_is_hole((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz)) {
		discard;
	}
	ALBEDO = albedo_color.rgb * texture(albedo_texture, UV * uv1_scale.xy + uv1_offset.xy).rgb;
	ROUGHNESS = roughness;
	METALLIC = metallic;
}
