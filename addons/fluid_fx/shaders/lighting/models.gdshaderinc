// The formulas of the lighting models, which 3D materials and lit ink share. They read no built-in, so any type of
// shader can include them. Vectors are of length 1, point away from the surface, and share one space.
//
// Arguments and locals in this folder end in an underscore: Godot confuses one with a user's uniform of its name.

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
FluidReflection fluid_lambert(FluidLight source_, vec3 normal_) {
	return FluidReflection(source_.color * max(dot(normal_, source_.direction), 0.0), vec3(0.0));
}

// The normal of a mirror that shows the light to the eye. It is 0 for a light straight behind the surface.
vec3 fluid_halfway(FluidLight source_, vec3 view_) {
	vec3 sum_ = source_.direction + view_;
	return sum_ * inversesqrt(max(dot(sum_, sum_), 1e-12));
}

// Blinn 1977: a highlight whose peak is `specular`, and which narrows as `shininess` grows from 1.
FluidReflection fluid_blinn_phong(FluidLight source_, vec3 normal_, vec3 view_, vec3 specular_, float shininess_) {
	float highlight_ = pow(clamp(dot(normal_, fluid_halfway(source_, view_)), 1e-6, 1.0), max(shininess_, 1.0));
	// It fades over the last 6 degrees before the shadow, where the plain formula ends in a hard line.
	highlight_ *= clamp(10.0 * dot(normal_, source_.direction), 0.0, 1.0);
	return FluidReflection(fluid_lambert(source_, normal_).diffuse, source_.color * specular_ * (highlight_ * source_.specular));
}

float fluid_schlick(float cosine_) {
	float rest_ = 1.0 - cosine_;
	return rest_ * rest_ * rest_ * rest_ * rest_;
}

// Both PBR models, with the terms that Godot uses: Burley's diffuse, and a GGX highlight with Hammon's visibility
// and Schlick's Fresnel. `reflectance` is what the surface mirrors head-on.
FluidReflection fluid_microfacets(FluidLight source_, vec3 normal_, vec3 view_, vec3 reflectance_, float roughness_) {
	vec3 halfway_ = fluid_halfway(source_, view_);
	float n_l_ = clamp(dot(normal_, source_.direction), 0.0, 1.0);
	float n_v_ = clamp(dot(normal_, view_), 1e-4, 1.0);
	float n_h_ = clamp(dot(normal_, halfway_), 0.0, 1.0);
	float l_h_ = clamp(dot(source_.direction, halfway_), 0.0, 1.0);

	float retro_ = 2.0 * l_h_ * l_h_ * roughness_ - 0.5;
	float diffuse_ = (1.0 + retro_ * fluid_schlick(n_v_)) * (1.0 + retro_ * fluid_schlick(n_l_));

	// A perfect mirror would show a point of light in no pixel.
	float alpha_ = max(roughness_ * roughness_, 1e-3);
	float peak_ = alpha_ / (1.0 - n_h_ * n_h_ + n_h_ * n_h_ * alpha_ * alpha_);
	float visibility_ = 0.5 / mix(2.0 * n_l_ * n_v_, n_l_ + n_v_, alpha_);
	// Less than 2% is taken as a cavity, which has no sheen at a grazing angle either.
	float grazing_ = min(dot(reflectance_, vec3(16.5)), 1.0);
	vec3 fresnel_ = mix(reflectance_, vec3(grazing_), fluid_schlick(l_h_));

	vec3 arriving_ = source_.color * n_l_;
	// The limit keeps a highlight finite in half floats.
	return FluidReflection(arriving_ * diffuse_, arriving_ * fresnel_ * (min(peak_ * peak_ * visibility_, 1e3) * source_.specular));
}

// The head-on reflectance of a metallic-roughness surface. A `specular` of 0.5 gives FLUID_DIELECTRIC.
vec3 fluid_reflectance(vec3 albedo_, float metallic_, float specular_) {
	return mix(vec3(4.0 * FLUID_DIELECTRIC * specular_ * specular_), albedo_, metallic_);
}

// The share of the light that a specular-glossiness surface has left for its diffuse colour, as in glTF.
float fluid_unmirrored(vec3 specular_) {
	return max(1.0 - max(specular_.r, max(specular_.g, specular_.b)), 0.0);
}

#endif
