extends Panel
## A row for each of some properties of a node, made from the hints that the inspector uses.

const MARGIN: float = 10.0
const ROW: float = 25.0
const LABEL_WIDTH: float = 160.0

@export var target: Node
@export var properties: PackedStringArray


func _ready() -> void:
	var top := MARGIN
	for property: Dictionary in target.get_property_list():
		if property.name in properties:
			var label := Label.new()
			label.text = property.name.capitalize()
			label.position = Vector2(MARGIN, top + 2.0)
			add_child(label)
			var control := _control_for(property, target.get(property.name))
			add_child(control)
			control.position = Vector2(MARGIN + LABEL_WIDTH, top)
			control.size = Vector2(size.x - control.position.x - MARGIN, ROW - 2.0)
			top += ROW
	size.y = top + MARGIN


func _control_for(property: Dictionary, value: Variant) -> Control:
	var key: StringName = property.name
	var hints: PackedStringArray = property.hint_string.split(",")
	if value is bool:
		var box := CheckBox.new()
		box.button_pressed = value
		box.toggled.connect(func(pressed: bool) -> void: target.set(key, pressed))
		return box
	if property.hint == PROPERTY_HINT_ENUM:
		var button := Button.new()
		button.clip_text = true
		_choose(button, key, hints, 0)
		button.pressed.connect(_choose.bind(button, key, hints, 1))
		return button
	var slider := HSlider.new()
	slider.step = 1.0 if value is int else 0.0
	if value is Color:
		slider.max_value = 1.0
		slider.value = value.h
		var turn := func(hue: float) -> void: target.set(key, Color.from_hsv(hue, value.s, value.v))
		slider.value_changed.connect(turn)
	else:
		slider.min_value = hints[0].to_float()
		slider.max_value = hints[1].to_float()
		slider.value = value
		slider.value_changed.connect(func(to: float) -> void: target.set(key, type_convert(to, property.type)))
	return slider


## Moves an enum on by [param steps], and shows its name.
func _choose(button: Button, key: StringName, choices: PackedStringArray, steps: int) -> void:
	var choice: int = (target.get(key) + steps) % choices.size()
	target.set(key, choice)
	button.text = choices[choice].get_slice(":", 0).trim_suffix("Texture").capitalize()
