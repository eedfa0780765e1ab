extends RefCounted
## Shallow water in a pool with a square pillar, as columns of particles that move with it.
##
## Each column keeps its neighbours and its volume: where the water crowds, the columns grow narrow and tall,
## and push the others away. So the particles stay evenly spaced, and nothing has to search for neighbours.

const SPACING: float = 0.1
## The pool and its pillar, in columns. That leaves 1,500 of them.
const WIDTH: int = 48
const LENGTH: int = 32
const PILLAR := Rect2i(30, 11, 6, 6)
const LAYERS: int = 4
const DEPTH: float = LAYERS * SPACING
const GRAVITY: float = 9.8
## The pool's corner, with its middle at the origin.
const CORNER := -0.5 * SPACING * Vector2(WIDTH, LENGTH)
## The seconds of a step, in which a wave must not cross a column.
const STEP: float = 1.0 / 80.0
## Resists quick squeezing, in square metres per second. It rounds a wave off before it would break.
const VISCOSITY: float = 0.007
## The share of its speed that the water keeps in a step.
const GLIDE: float = 0.997
## No column gets a smaller share of its ground than this.
const NARROWEST: float = 0.5
## The grid has a spare column and row, for the far walls.
const ROW: int = WIDTH + 1

## Column by column, from the floor up.
var points := PackedVector3Array()
var random := RandomNumberGenerator.new()

## The grid index and the resting place of each column.
var _columns := PackedInt32Array()
var _homes := PackedVector2Array()
## For each grid index, how far its faces towards -x and -z have moved, how fast, and 0 for a wall.
var _shifts := PackedVector2Array()
var _speeds := PackedVector2Array()
var _open := PackedVector2Array()
var _heights := PackedFloat32Array()
var _pressures := PackedFloat32Array()
## The position and the velocity of each particle that is in the air, by its index.
var _drops: Dictionary[int, PackedVector3Array] = {}


func _init() -> void:
	random.seed = 1
	for field: Variant in [_shifts, _speeds, _open, _heights, _pressures]:
		field.resize(ROW * (LENGTH + 1))
	for z: int in LENGTH:
		for x: int in WIDTH:
			if _is_water(x, z):
				_columns.append(x + ROW * z)
				_homes.append(CORNER + SPACING * Vector2(x + 0.5, z + 0.5))
				_open[x + ROW * z] = Vector2(float(_is_water(x - 1, z)), float(_is_water(x, z - 1)))
	points.resize(LAYERS * _columns.size())


## Takes one step. [param tilt] is a sideways pull on all the water, in metres per second squared.
func step(tilt: Vector2) -> void:
	var push := STEP * tilt
	for index: int in _columns:
		var here := _shifts[index]
		var ground := 1.0 + (_shifts[index + 1].x - here.x + _shifts[index + ROW].y - here.y) / SPACING
		var height := DEPTH / maxf(ground, NARROWEST)
		var rise := height - _heights[index] if _heights[index] > 0.0 else 0.0
		_heights[index] = height
		# As the speed that it gives a face in this step. The neighbours before this one are already up to date.
		var pressure := (0.5 * GRAVITY * STEP * height * height + VISCOSITY * rise) / (DEPTH * SPACING)
		_pressures[index] = pressure
		var fall := Vector2(_pressures[index - 1] - pressure, _pressures[index - ROW] - pressure)
		var speed := (_speeds[index] * GLIDE + fall + push) * _open[index]
		_speeds[index] = speed
		_shifts[index] = here + speed * STEP
	for particle: int in _drops.keys():
		var drop := _drops[particle]
		drop[1].y -= GRAVITY * STEP
		drop[0] += drop[1] * STEP
		if drop[0].y < 0.5 * DEPTH or not _is_water_at(Vector2(drop[0].x, drop[0].z)):
			_drops.erase(particle)


## Drives the water away from [param centre], as if a stone had fallen in, and throws up drops.
func splash(centre: Vector2, radius: float, speed: float) -> void:
	for column: int in _columns.size():
		var outwards := (_homes[column] - centre) / radius
		# The slope of a mound has no swirl, which would wind the columns round each other for good.
		var near := SPACING / radius
		var before := Vector2(_mound(outwards - Vector2(near, 0.0)), _mound(outwards - Vector2(0.0, near)))
		_speeds[_columns[column]] += speed * (before - _mound(outwards) * Vector2.ONE) / near
		if outwards.length_squared() < 0.6 and random.randf() < 0.5:
			# One from inside the column, which leaves no hole.
			var particle := LAYERS * column + 1
			var velocity := Vector3(outwards.x, random.randf_range(1.0, 2.0), outwards.y) * speed
			_drops[particle] = PackedVector3Array([points[particle + LAYERS - 2], velocity])


## Nudges one column at random, as a gust does. Many of them ripple the surface.
func ruffle(speed: float) -> void:
	var index := _columns[random.randi() % _columns.size()]
	_speeds[index] -= Vector2(speed, speed)
	_speeds[index + 1].x += speed
	_speeds[index + ROW].y += speed


## Brings [member points] up to date.
func place_particles() -> void:
	var particle := 0
	for column: int in _columns.size():
		var index := _columns[column]
		var far := Vector2(_shifts[index + 1].x, _shifts[index + ROW].y)
		var place := _homes[column] + 0.5 * (_shifts[index] + far)
		var up := Vector3(0.0, _heights[index] / LAYERS, 0.0)
		var point := Vector3(place.x, 0.5 * up.y, place.y)
		for _layer: int in LAYERS:
			points[particle] = point
			point += up
			particle += 1
	for flying: int in _drops:
		points[flying] = _drops[flying][0]


func _mound(offset: Vector2) -> float:
	return exp(-1.5 * offset.length_squared()) / 3.0


func _is_water(x: int, z: int) -> bool:
	return Rect2i(0, 0, WIDTH, LENGTH).has_point(Vector2i(x, z)) and not PILLAR.has_point(Vector2i(x, z))


func _is_water_at(place: Vector2) -> bool:
	var column := Vector2i(((place - CORNER) / SPACING).floor())
	return _is_water(column.x, column.y)
