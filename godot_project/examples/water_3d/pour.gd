extends Node3D
## Fills the glass, tips it out, and stands it up again.

@onready var _tap: FluidLiquidEmitter3D = $Tap


func _ready() -> void:
	var tween: Tween = create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	tween.tween_callback(_tap.restart)
	tween.tween_property(self, ^"rotation:z", -2.0, 2.5).set_delay(1.0)
	tween.tween_property(self, ^"rotation:z", 0.0, 1.5).set_delay(1.0)
