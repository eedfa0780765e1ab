extends Node2D
## Sends its children circling up a funnel. A brush follows each of them.

const HEIGHT: float = 285.0
const FOOT_RADIUS: float = 9.0
const TOP_RADIUS: float = 112.0
## A circle on the ground is this many times as high on screen as it is wide.
const TILT: float = 0.24
## Radians per second.
const SPIN: float = 19.0
## The seconds that the funnel takes to reach its height.
const GROWTH_TIME: float = 0.5
## Radians between neighbours. The golden angle never lines them up.
const STAGGER: float = 2.4

var _time: float = 0.0


func _ready() -> void:
	_process(0.0)


func _process(delta: float) -> void:
	_time += delta
	var growth: float = ease(minf(_time / GROWTH_TIME, 1.0), 0.5)
	for gust: Node2D in get_children():
		var index: int = gust.get_index()
		var level: float = growth * (index + 0.5 + 0.9 * sin(4.0 * _time + index)) / get_child_count()
		var radius: float = lerpf(FOOT_RADIUS, TOP_RADIUS, level * level)
		var sway: float = 20.0 * sin(5.0 * level - 4.0 * _time)
		var around: Vector2 = Vector2.from_angle(SPIN * _time + STAGGER * index) * Vector2(1.0, TILT)
		gust.position = Vector2(sway, -HEIGHT * level) + radius * around
