extends FluidSimulationController
## Counts its instances, to show whether a scene's scripts have run.


func _init() -> void:
	Engine.set_meta(&"counted_instances", Engine.get_meta(&"counted_instances", 0) + 1)
