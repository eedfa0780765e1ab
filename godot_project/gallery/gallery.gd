extends Control
## The sample's first screen: a card for each example, beside ink to paint with.
##
## It lays the cards out itself, since Debian's release template logs errors for any Container.

const Entries := preload("res://gallery/entries.gd")
const Card := preload("res://gallery/card.gd")
const WayBack := preload("res://gallery/way_back.gd")
const CARD: PackedScene = preload("res://gallery/card.tscn")
const WAY_BACK: PackedScene = preload("res://gallery/way_back.tscn")

const LEAST_CARD_WIDTH: float = 220.0
const GAP: float = 16.0
const MARGIN: float = 24.0
## The pixels that one step of the wheel scrolls.
const WHEEL_STEP: float = 70.0

## The card that has the focus at first: after a way back, the one that was opened.
var chosen: int = 0

@onready var _shelf: Control = $Shelf
@onready var _cards: Control = $Shelf/Cards
@onready var _bar: VScrollBar = $Bar


func _ready() -> void:
	for index: int in Entries.ALL.size():
		var card: Card = CARD.instantiate()
		_cards.add_child(card)
		card.show_entry(Entries.ALL[index])
		card.pressed.connect(_open.bind(index), CONNECT_DEFERRED)
		card.focus_entered.connect(_reveal.bind(card))
	_shelf.resized.connect(_arrange)
	_bar.value_changed.connect(func(scrolled: float) -> void: _cards.position.y = -scrolled)
	_arrange()
	(_cards.get_child(chosen) as Card).grab_focus()


func _gui_input(event: InputEvent) -> void:
	var button: InputEventMouseButton = event as InputEventMouseButton
	if button and button.pressed and button.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		var steps: float = button.factor if button.factor > 0.0 else 1.0
		_bar.value += WHEEL_STEP * (steps if button.button_index == MOUSE_BUTTON_WHEEL_DOWN else -steps)
	elif event is InputEventPanGesture:
		_bar.value += 0.2 * WHEEL_STEP * (event as InputEventPanGesture).delta.y


func _arrange() -> void:
	var columns: int = maxi(1, floori((_shelf.size.x + GAP) / (LEAST_CARD_WIDTH + GAP)))
	var width: float = floorf((_shelf.size.x + GAP) / columns - GAP)
	var count: int = _cards.get_child_count()
	var bottom: float = 0.0
	for index: int in count:
		var card: Card = _cards.get_child(index)
		card.fit(width)
		var cell: Vector2 = Vector2(index % columns, floorf(index / float(columns)))
		card.position = Vector2(0.0, MARGIN) + cell * (card.size + Vector2(GAP, GAP))
		bottom = card.get_rect().end.y
		var steps: Array[int] = [-1, -columns, 1, columns]
		for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
			var neighbour: Node = _cards.get_child(clampi(index + steps[side], 0, count - 1))
			card.set_focus_neighbor(side, card.get_path_to(neighbour))
	_bar.max_value = bottom + MARGIN
	_bar.page = _shelf.size.y
	_bar.visible = _bar.max_value > _bar.page


## Scrolls to a card that the keyboard has chosen. Under a pressed mouse it must stay where it is.
func _reveal(card: Card) -> void:
	if not Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_bar.value = clampf(_bar.value, card.get_rect().end.y + MARGIN - _bar.page, card.position.y - MARGIN)


func _open(index: int) -> void:
	if not is_inside_tree():
		return
	var way_back: WayBack = WAY_BACK.instantiate()
	way_back.gallery = scene_file_path
	way_back.chosen = index
	get_tree().root.add_child(way_back)
	get_tree().change_scene_to_file(Entries.ALL[index][0])
