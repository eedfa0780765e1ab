extends Label3D
## Shows what a sensor feels.

@onready var _sensor: FluidSensor3D = $"../Sensor"


func _process(_delta: float) -> void:
	text = "%.2f" % _sensor.get_temperature()
