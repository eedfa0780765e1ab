extends FluidTest
## The Mouse mode: the mouse and fingers, wherever the effect is on screen.

const CLICK := {
	"emit_mode": FluidBrushNode.EMIT_MODE_MOUSE, "emit_trigger": FluidBrushNode.EMIT_TRIGGER_CLICK
}

var _unhandled: int = 0


func _unhandled_input(_event: InputEvent) -> void:
	_unhandled += 1


func test_a_drag_paints_and_a_new_press_starts_a_new_stroke() -> void:
	var rig := Rig.new(self)
	rig.add_pen(CLICK)
	await _send([_motion(-40, -30)])
	check(rig.controller.is_sleeping(), "hovering paints nothing")
	await _send([_button(-40, -20, true)])
	await _send([_motion(40, -20)])
	await _send([_button(40, -20, false), _motion(40, 20), _button(40, 20, true)])
	await _send([_button(40, 20, false)])
	await _send([_motion(-40, 20)])
	var ink := rig.ink()
	check_greater(ink.at(Vector2(0, -20)).a, 0.9, "the drag")
	check_greater(ink.at(Vector2(40, 20)).a, 0.9, "the second press")
	check_eq(ink.at(Vector2(40, 0)).a + ink.at(Vector2(0, 20)).a, 0.0, "between and after the strokes")
	check_eq(_unhandled, 8, "no event is consumed")


func test_a_tap_shorter_than_a_frame_paints_and_other_buttons_do_not() -> void:
	var rig := Rig.new(self)
	rig.add_pen(CLICK)
	var right := _button(-30, 0, true)
	right.button_index = MOUSE_BUTTON_RIGHT
	await _send([right])
	await _send([_button(30, 10, true), _button(30, 10, false), _motion(0, 0)])
	await frames(2)
	check_near(rig.ink().centroid, Vector2(30, 10), 0.2)


func test_it_paints_under_a_control() -> void:
	var rig := Rig.new(self)
	rig.add_pen(CLICK)
	var button := Button.new()
	button.size = Vector2(320, 240)
	add_child(button)
	await _send([_motion(10, 10), _button(10, 10, true)])
	check(button.button_pressed, "the Control gets the press too")
	check_near(rig.ink().centroid, Vector2(10, 10), 0.2)
	await _send([_button(10, 10, false)])


func test_each_finger_draws_its_own_stroke() -> void:
	var rig := Rig.new(self)
	rig.add_pen(CLICK)
	await _send([_touch(0, -40, -25, true), _touch(1, 40, 25, true)])
	await _send([_drag(0, 40, -25), _drag(1, -40, 25)])
	await _send([_touch(0, 40, -25, false), _touch(1, -40, 25, false)])
	await frames(1)
	var ink := rig.ink()
	check_near(ink.at(Vector2(0, -25)).a, 1.0, 0.05, "the first finger, once")
	check_near(ink.at(Vector2(0, 25)).a, 1.0, 0.05, "the second")
	check_eq(ink.within(Vector2.ZERO, 15), 0.0, "between them")


func test_a_release_that_is_never_heard_ends_the_stroke() -> void:
	var rig := Rig.new(self)
	rig.add_pen(CLICK)
	await _send([_button(-40, 0, true)])
	get_tree().root.propagate_notification(NOTIFICATION_WM_WINDOW_FOCUS_OUT)
	await _send([_motion(40, 0)])
	check_near(rig.ink().centroid, Vector2(-40, 0), 0.2)
	await _send([_button(40, 0, false)])


func test_ink_is_under_the_pointer_however_the_view_is_set_up() -> void:
	for setup: Callable in [_zoomed, _layered, _contained, _turned]:
		for settings: Dictionary in [{}, {"world_space": true}, {"auto_fit_to_window": true}]:
			var stage := Node2D.new()
			add_child(stage)
			var rig := Rig.new(setup.call(stage), settings)
			rig.add_pen(CLICK.merged({"input_radius": 0.05}))
			await _send([_motion(14, -9)])
			await _send([_button(14, -9, true)])
			var seen := Ink.seen(last_frame())
			check_near(
				seen.centroid, Rig.MIDDLE + Vector2(14, -9), 1.0, "%s %s" % [setup.get_method(), settings]
			)
			await _send([_button(14, -9, false)])
			stage.queue_free()
			await frames(1)


func _zoomed(stage: Node) -> Node:
	stage.add_child(Rig.configure(Camera2D.new(), {"position": Vector2(170, 110), "zoom": Vector2(2, 2)}))
	return stage


func _layered(stage: Node) -> Node:
	_zoomed(stage)
	var layer := Rig.configure(CanvasLayer.new(), {"offset": Vector2(-60, -50), "scale": Vector2(1.5, 1.5)})
	stage.add_child(layer)
	return layer


func _contained(stage: Node) -> Node:
	var settings := {"position": Vector2(40, 20), "size": Vector2(260, 200), "stretch": true}
	var container := Rig.configure(SubViewportContainer.new(), settings.merged({"stretch_shrink": 2}))
	stage.add_child(container)
	var view := Rig.viewport(container, Vector2i(130, 100))
	view.add_child(Rig.configure(Camera2D.new(), {"position": Rig.MIDDLE}))
	return view


func _turned(stage: Node2D) -> Node:
	stage.transform = Transform2D(0.6, Vector2(-1.2, 1.2), 0.0, Rig.MIDDLE).translated_local(-Rig.MIDDLE)
	return stage


func _send(events: Array) -> void:
	for event: InputEvent in events:
		get_tree().root.push_input(event)
	await frames(1)


func _motion(x: float, y: float) -> InputEvent:
	return Rig.configure(InputEventMouseMotion.new(), {"position": Rig.MIDDLE + Vector2(x, y)})


func _button(x: float, y: float, pressed: bool) -> InputEventMouseButton:
	var settings := {
		"position": Rig.MIDDLE + Vector2(x, y), "pressed": pressed, "button_index": MOUSE_BUTTON_LEFT
	}
	return Rig.configure(InputEventMouseButton.new(), settings)


func _touch(index: int, x: float, y: float, pressed: bool) -> InputEvent:
	var settings := {"position": Rig.MIDDLE + Vector2(x, y), "pressed": pressed, "index": index}
	return Rig.configure(InputEventScreenTouch.new(), settings)


func _drag(index: int, x: float, y: float) -> InputEvent:
	return Rig.configure(InputEventScreenDrag.new(), {"position": Rig.MIDDLE + Vector2(x, y), "index": index})
