// The uniforms that the ready materials share. They are the materials' parameters, which scenes save by these
// names. A shader of your own needs only the includes in shaders/.

group_uniforms albedo;
/** The surface's own colour. */
uniform vec3 albedo_color : source_color = vec3(0.8);
/** Multiplies the colour. */
uniform sampler2D albedo_texture : source_color, filter_linear_mipmap_anisotropic;
#if defined(TRANSPARENT) || defined(CUTOUT)
/** Multiplies the alpha of the albedo texture. */
uniform float alpha : hint_range(0.0, 1.0) = 1.0;
#endif
#if defined(CUTOUT)
/** Parts with a lower alpha are cut away. */
uniform float alpha_cutoff : hint_range(0.0, 1.0) = 0.5;
#define APPLY_ALPHA ALPHA = alpha * texture(albedo_texture, UV).a; ALPHA_SCISSOR_THRESHOLD = alpha_cutoff;
#elif defined(TRANSPARENT)
#define APPLY_ALPHA ALPHA = alpha * texture(albedo_texture, UV).a;
#else
#define APPLY_ALPHA
#endif

group_uniforms normal_map;
/** Small bumps, with green up. The mesh needs tangents. */
uniform sampler2D normal_texture : hint_normal, filter_linear_mipmap_anisotropic;
/** How strong the bumps are. 0 is smooth, and negative values turn them into dents. */
uniform float normal_scale : hint_range(-4.0, 4.0) = 1.0;

group_uniforms emission;
/** Light that the surface gives off by itself. */
uniform vec3 emission_color : source_color = vec3(0.0);
/** Multiplies the emission. */
uniform sampler2D emission_texture : source_color, filter_linear_mipmap_anisotropic;

group_uniforms uv;
/** How many times the textures repeat. */
uniform vec2 uv_scale = vec2(1.0);
/** Shifts the textures, in their own size. */
uniform vec2 uv_offset = vec2(0.0);

group_uniforms;

void vertex() {
	UV = UV * uv_scale + uv_offset;
}

// In fragment(): writes the alpha, the normal and the emission.
#define APPLY_MAPS \
	APPLY_ALPHA \
	NORMAL = fluid_normal_map(FLUID_TBN, texture(normal_texture, UV).rg, normal_scale); \
	EMISSION = emission_color * texture(emission_texture, UV).rgb

#define MAPPED_COLOR (albedo_color * texture(albedo_texture, UV).rgb)
