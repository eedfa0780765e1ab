class_name Pond
extends Room
## A small surface from -3.2 to 3.2 in a black world of its own, seen from above.
## Its waves do not fade by default.

const CALM := {"size": Vector2(6.4, 6.4), "resolution": 64, "seed": 1, "damping": 0.0, "wave_speed": 3.0}

var surface: FluidSurface3D


func _init(parent: Node, settings: Dictionary = {}) -> void:
	super(parent, {}, false)
	surface = add(FluidSurface3D.new(), CALM.merged(settings, true))
	camera.look_at_from_position(Vector3(0, 10, 0), Vector3.ZERO, Vector3.FORWARD)
	camera.set_orthogonal(6.4, 0.1, 30.0)


## The highest wave or deepest trough on a line, above still water.
func swell(from: Vector3, to: Vector3) -> float:
	var most := 0.0
	for step: int in 41:
		var height := surface.get_height_at(from.lerp(to, step / 40.0))
		most = maxf(most, absf(height - surface.global_position.y))
	return most


## A cube of 0.5 m with a share of the water's density.
func add_crate(share: float, settings: Dictionary = {}) -> RigidBody3D:
	var region := AABB(settings.get("position", Vector3.ZERO) - 0.25 * Vector3.ONE, 0.5 * Vector3.ONE)
	return add_shaped(RigidBody3D.new(), region, settings.merged({"mass": 125.0 * share}))
