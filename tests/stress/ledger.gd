extends RefCounted
## Holds each message of the add-on to the operation that gave it.
##
## Only a hostile operation may give one, and only one. What is wrong with a scene shows when a frame runs:
## that message must name something that is missing or broken, and may not come again while nothing is done.

## The wordings of what random operations can leave wrong with a scene.
const SCENE_FAULTS: Array[String] = [
	"as a controller was freed",
	"as the baker left the tree",
	"cannot be used: give",
	"duration is 0, so it emits nothing",
	"gives no form",
	"A liquid has up to",
	"has no curve to follow",
	"has no inside",
	"has no end to take a mean over",
	"has no usable outline",
	"has since been freed",
	"is a controller's own texture",
	"is empty",
	"is its own FinalLayer",
	"is missing, flat or a ray",
	"is there. Point it at",
	"leads to a TileMapLayer without collision",
	"leads to a node without a CollisionShape3D",
	"leads to a node without shapes",
	"leads to an AnimatedSprite2D without frames",
	"needs a shape to act in",
	"no such folder exists",
	"so no more are added",
	"Point it at another emitter",
	"shows a viewport that is not in the scene tree",
	"voxels of smoke",
	"wraps no texture",
]
## The wordings of warnings about the project, each of which may come once.
const NO_LIQUID: String = "FluidRenderer3D needs the Forward+ or Mobile renderer"
const NO_SOLVER: String = "FluidLiquid3D needs the Forward+ or Mobile renderer"
const NO_VOLUME: String = "FluidVolume3D needs the Forward+ or Mobile renderer"
const NO_WAVES: String = "FluidSurface3D lies flat and still"
const PROJECT_FAULTS: Array[String] = [
	NO_LIQUID, NO_SOLVER, NO_VOLUME, NO_WAVES, "shows no particles under the Compatibility renderer"
]

## How the add-on's messages begin.
var sources: Array[String] = [NO_LIQUID, NO_SOLVER, NO_VOLUME, NO_WAVES]
## How many messages began with each of those.
var heard: Dictionary = {}
## What broke these rules.
var faults: PackedStringArray = []
## How many messages hostile operations and scenes gave.
var counts := Vector2i.ZERO

## For each operation under way, the innermost last: its words, and how many messages it may still give.
var _open: Array[Array] = []
## The messages of scenes since the last operation.
var _recent: PackedStringArray = []
var _unsaid_project_faults: Array[String] = PROJECT_FAULTS.duplicate()
var _listener: RefCounted


func _init() -> void:
	for type: String in Members.classes():
		sources.append(type + ' "')


## Starts to listen, and returns whether this Godot lets it.
func open() -> bool:
	if ClassDB.class_exists(&"Logger"):
		_listener = load("res://stress/listener.gd").new()
		_listener.heard = hear
		OS.call(&"add_logger", _listener)
	return _listener != null


func close() -> void:
	if _listener != null:
		OS.call(&"remove_logger", _listener)


## Runs an operation, and returns its result.
func run(operation: Callable, is_hostile: bool, words: Array) -> Variant:
	note_change()
	_open.append([words, int(is_hostile)])
	var result: Variant = operation.call()
	_open.pop_back()
	return result


## Notes that the scene has changed, so that what was wrong with it may be wrong anew.
func note_change() -> void:
	_recent.clear()


## Judges an error or a warning. One that is not the add-on's is left to the log check.
func hear(text: String) -> void:
	var index := sources.find_custom(func(source: String) -> bool: return text.begins_with(source))
	if index < 0:
		return
	heard[sources[index]] = heard.get(sources[index], 0) + 1
	var is_said := func(wording: String) -> bool: return wording in text
	if _unsaid_project_faults.any(is_said):
		_unsaid_project_faults.remove_at(_unsaid_project_faults.find_custom(is_said))
	elif _open.is_empty() or (_open[-1][0].any(_runs_frames) and SCENE_FAULTS.any(is_said)):
		counts.y += 1
		if text in _recent or not SCENE_FAULTS.any(is_said):
			faults.append("%s: %s" % ["again" if text in _recent else "from no operation", text])
		_recent.append(text)
	else:
		counts.x += 1
		_open[-1][1] -= 1
		if _open[-1][1] < 0:
			faults.append("from %s: %s" % [_open[-1][0], text])


## Whether a word of an operation names a method that simulates, and so finds what is wrong with the scene.
func _runs_frames(word: Variant) -> bool:
	return str(word) in ["advance", "get_state"]
