extends VfxParticleSystem3D
## Sets off the next blast every few seconds.

const PERIOD: float = 7.0

@onready var _charge: FluidVolumeEmitter3D = $Cloud/Charge


func _ready() -> void:
	create_tween().set_loops().tween_callback(_detonate).set_delay(PERIOD)


func _detonate() -> void:
	play()
	_charge.restart()
