// The formulas of the lighting models, which 3D materials and lit ink share. They read no built-in, so any type of
// shader can include them. Vectors are of length 1, point away from the surface, and share one space.

#ifndef FLUID_MODELS_INCLUDED
#define FLUID_MODELS_INCLUDED

// One light, as it arrives at a point.
struct FluidLight {
	// Towards the light.
	vec3 direction;
	// After energy, distance, cone and shadow. A white surface that faces the light takes this colour.
	vec3 color;
	// The light's own strength of highlights: 1 by default.
	float specular;
	bool is_directional;
};

// What a surface sends to the eye from one light.
struct FluidReflection {
	// Still to be multiplied by the surface's diffuse colour.
	vec3 diffuse;
	vec3 specular;
};

// What paint, plastic and most other things that are not metal reflect head-on.
const float FLUID_DIELECTRIC = 0.04;

// A matte surface.
FluidReflection fluid_lambert(FluidLight fluid_source_, vec3 fluid_normal_) {
	return FluidReflection(fluid_source_.color * max(dot(fluid_normal_, fluid_source_.direction), 0.0), vec3(0.0));
}

// The normal of a mirror that shows the light to the eye. It is 0 for a light straight behind the surface.
vec3 fluid_halfway(FluidLight fluid_source_, vec3 fluid_view_) {
	vec3 fluid_sum_ = fluid_source_.direction + fluid_view_;
	return fluid_sum_ * inversesqrt(max(dot(fluid_sum_, fluid_sum_), 1e-12));
}

// Blinn 1977: a highlight whose peak is `specular`, and which narrows as `shininess` grows from 1.
FluidReflection fluid_blinn_phong(FluidLight fluid_source_, vec3 fluid_normal_, vec3 fluid_view_, vec3 fluid_specular_, float fluid_shininess_) {
	float fluid_highlight_ = pow(clamp(dot(fluid_normal_, fluid_halfway(fluid_source_, fluid_view_)), 1e-6, 1.0),
		max(fluid_shininess_, 1.0));
	// It fades over the last 6 degrees before the shadow, where the plain formula ends in a hard line.
	fluid_highlight_ *= clamp(10.0 * dot(fluid_normal_, fluid_source_.direction), 0.0, 1.0);
	return FluidReflection(fluid_lambert(fluid_source_, fluid_normal_).diffuse,
		fluid_source_.color * fluid_specular_ * (fluid_highlight_ * fluid_source_.specular));
}

float fluid_schlick(float fluid_cosine_) {
	float fluid_rest_ = 1.0 - fluid_cosine_;
	return fluid_rest_ * fluid_rest_ * fluid_rest_ * fluid_rest_ * fluid_rest_;
}

// Both PBR models, with the terms that Godot uses: Burley's diffuse, and a GGX highlight with Hammon's visibility
// and Schlick's Fresnel. `reflectance` is what the surface mirrors head-on.
FluidReflection fluid_microfacets(FluidLight fluid_source_, vec3 fluid_normal_, vec3 fluid_view_, vec3 fluid_reflectance_, float fluid_roughness_) {
	vec3 fluid_halfway_ = fluid_halfway(fluid_source_, fluid_view_);
	float fluid_n_l_ = clamp(dot(fluid_normal_, fluid_source_.direction), 0.0, 1.0);
	float fluid_n_v_ = clamp(dot(fluid_normal_, fluid_view_), 1e-4, 1.0);
	float fluid_n_h_ = clamp(dot(fluid_normal_, fluid_halfway_), 0.0, 1.0);
	float fluid_l_h_ = clamp(dot(fluid_source_.direction, fluid_halfway_), 0.0, 1.0);

	float fluid_retro_ = 2.0 * fluid_l_h_ * fluid_l_h_ * fluid_roughness_ - 0.5;
	float fluid_diffuse_ = (1.0 + fluid_retro_ * fluid_schlick(fluid_n_v_))
		* (1.0 + fluid_retro_ * fluid_schlick(fluid_n_l_));

	// A perfect mirror would show a point of light in no pixel.
	float fluid_alpha_ = max(fluid_roughness_ * fluid_roughness_, 1e-3);
	float fluid_peak_ = fluid_alpha_
		/ (1.0 - fluid_n_h_ * fluid_n_h_ + fluid_n_h_ * fluid_n_h_ * fluid_alpha_ * fluid_alpha_);
	float fluid_visibility_ = 0.5 / mix(2.0 * fluid_n_l_ * fluid_n_v_, fluid_n_l_ + fluid_n_v_, fluid_alpha_);
	// Less than 2% is taken as a cavity, which has no sheen at a grazing angle either.
	float fluid_grazing_ = min(dot(fluid_reflectance_, vec3(16.5)), 1.0);
	vec3 fluid_fresnel_ = mix(fluid_reflectance_, vec3(fluid_grazing_), fluid_schlick(fluid_l_h_));

	vec3 fluid_arriving_ = fluid_source_.color * fluid_n_l_;
	// The limit keeps a highlight finite in half floats.
	return FluidReflection(fluid_arriving_ * fluid_diffuse_, fluid_arriving_ * fluid_fresnel_
		* (min(fluid_peak_ * fluid_peak_ * fluid_visibility_, 1e3) * fluid_source_.specular));
}

// The head-on reflectance of a metallic-roughness surface. A `specular` of 0.5 gives FLUID_DIELECTRIC.
vec3 fluid_reflectance(vec3 fluid_albedo_, float fluid_metallic_, float fluid_specular_) {
	return mix(vec3(4.0 * FLUID_DIELECTRIC * fluid_specular_ * fluid_specular_), fluid_albedo_, fluid_metallic_);
}

// The share of the light that a specular-glossiness surface has left for its diffuse colour, as in glTF.
float fluid_unmirrored(vec3 fluid_specular_) {
	return max(1.0 - max(fluid_specular_.r, max(fluid_specular_.g, fluid_specular_.b)), 0.0);
}

#endif
