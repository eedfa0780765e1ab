extends RefCounted
## The lighting models as the literature gives them, for a white light of energy 1. Colours are linear.


static func rgb(color: Color) -> Vector3:
	return Vector3(color.r, color.g, color.b)


static func lambert(normal: Vector3, light: Vector3, albedo: Vector3) -> Vector3:
	return albedo * maxf(normal.dot(light), 0.0)


## Blinn 1977, seen along +z.
static func blinn_phong(
	normal: Vector3, light: Vector3, albedo: Vector3, specular: Vector3, shininess: float
) -> Vector3:
	if normal.dot(light) <= 0.0:
		return Vector3.ZERO
	var halfway := (light + Vector3.BACK).normalized()
	return lambert(normal, light, albedo) + specular * pow(normal.dot(halfway), shininess)


## Burley 2012 and Cook-Torrance with GGX, seen along +z. [param bounces] adds energy compensation.
static func pbr(
	normal: Vector3, light: Vector3, diffuse: Vector3, f0: Vector3, roughness: float, bounces: bool = false
) -> Vector3:
	var halfway := (light + Vector3.BACK).normalized()
	var n_l := normal.dot(light)
	if n_l <= 0.0:
		return Vector3.ZERO
	var f_d90 := 0.5 + 2.0 * roughness * halfway.z ** 2
	var burley := lerpf(1.0, f_d90, (1.0 - n_l) ** 5) * lerpf(1.0, f_d90, (1.0 - normal.z) ** 5) / PI
	var alpha := roughness ** 2
	var ggx := alpha ** 2 / (PI * (normal.dot(halfway) ** 2 * (alpha ** 2 - 1.0) + 1.0) ** 2)
	var hammon := 0.5 / lerpf(2.0 * n_l * normal.z, n_l + normal.z, alpha)
	var specular := f0.lerp(Vector3.ONE, (1.0 - halfway.z) ** 5) * ggx * hammon
	if bounces:
		specular *= Vector3.ONE + f0 * (1.0 / _first_bounce(normal.z, alpha) - 1.0)
	return PI * n_l * (diffuse * burley + specular)


## The directional albedo of a white GGX surface (Karis 2013), by quadrature.
static func _first_bounce(n_v: float, alpha: float) -> float:
	const STEPS: int = 256
	var view := Vector3(sqrt(1.0 - n_v * n_v), 0.0, n_v)
	var sum := 0.0
	for step: int in STEPS:
		var share := (step + 0.5) / STEPS
		var n_h := sqrt((1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share))
		var across := Vector2.from_angle(step * PI * (3.0 - sqrt(5.0))) * sqrt(1.0 - n_h * n_h)
		var v_h := view.dot(Vector3(across.x, across.y, n_h))
		var n_l := 2.0 * v_h * n_h - n_v
		if n_l > 0.0:
			sum += n_l * v_h / (lerpf(n_l, 1.0, 0.5 * alpha) * lerpf(n_v, 1.0, 0.5 * alpha) * n_h)
	return sum / STEPS
