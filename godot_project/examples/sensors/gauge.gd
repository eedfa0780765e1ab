extends FluidSensorNode
## Shows what it reads: the ink's colour and density, and the flow as a needle. Its ring lights up in ink.

## The needle is as long as the fluid goes in this many seconds.
const NEEDLE_SECONDS: float = 0.25
const RADIUS: float = 44.0

var _ring := Color.DIM_GRAY

@onready var _label: Label = $Label


func _ready() -> void:
	ink_entered.connect(func(_controller: FluidSimulationController) -> void: _ring = Color.WHITE)
	ink_exited.connect(func(_controller: FluidSimulationController) -> void: _ring = Color.DIM_GRAY)


func _process(_delta: float) -> void:
	_label.text = "%.2f" % get_density()
	queue_redraw()


func _draw() -> void:
	draw_circle(Vector2.ZERO, RADIUS, _ring, false, 3.0, true)
	draw_circle(Vector2.ZERO, 14.0, _ring, true, -1.0, true)
	draw_line(Vector2.ZERO, get_velocity() * NEEDLE_SECONDS, _ring, 3.0, true)
	draw_circle(Vector2.ZERO, 11.0, Color.BLACK.blend(get_color()), true, -1.0, true)
