extends VfxParticleSystem3D
## Lights the ground with each blast, and sets off the next when the last particle is gone.

const FLASH_ENERGY: float = 14.0
const FLASH_SECONDS: float = 0.9

@onready var _flash: OmniLight3D = $Flash


func _ready() -> void:
	finished.connect(_detonate)
	_detonate()


func _detonate() -> void:
	play()
	_flash.light_energy = FLASH_ENERGY
	create_tween().set_ease(Tween.EASE_OUT).set_trans(Tween.TRANS_QUAD).tween_property(
		_flash, "light_energy", 0.0, FLASH_SECONDS
	)
