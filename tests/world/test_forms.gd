extends "res://world/world_test.gd"
## Where an obstacle is solid, for each source of its form.

const ZERO := Vector2.ZERO
const ELL := [
	Vector2(-20, -20), Vector2(0, -20), Vector2(0, 0), Vector2(20, 0), Vector2(20, 20), Vector2(-20, 20)
]


func test_every_kind_of_shape_is_solid_where_it_collides() -> void:
	var capsule := Rig.configure(CapsuleShape2D.new(), {"radius": 8.0, "height": 60.0})
	var triangle := [Vector2(-20, -20), Vector2(20, -20), Vector2(-20, 20)]
	var convex := Rig.configure(ConvexPolygonShape2D.new(), {"points": triangle})
	var corner := [Vector2(-20, 9), Vector2(21, 9), Vector2(21, 9), Vector2(21, -20)]
	var concave := Rig.configure(ConcavePolygonShape2D.new(), {"segments": corner})
	var segment := Rig.configure(SegmentShape2D.new(), {"a": Vector2(-20, -20), "b": Vector2(20, 20)})
	var ground := Rig.configure(
		WorldBoundaryShape2D.new(), {"normal": Vector2(-0.6, -0.8), "distance": -10.0}
	)
	var cases := [
		[Rig.circle(20), [ZERO, Vector2(17, 0)], [Vector2(17, 17), Vector2(23, 0)]],
		[box(60, 20), [Vector2(27, 7)], [Vector2(0, 13), Vector2(33, 0)]],
		[capsule, [Vector2(0, 27), Vector2(5, 0)], [Vector2(11, 0), Vector2(7, 29)]],
		[convex, [Vector2(-5, -5)], [Vector2(5, 5)]],
		[concave, [Vector2(0, 9), Vector2(21, -9)], [Vector2(15, 3)]],
		[segment, [Vector2(9, 9)], [Vector2(9, -1)]],
		[SeparationRayShape2D.new(), [Vector2(0, 15)], [Vector2(0, -7), Vector2(0, 27)]],
		[ground, [Vector2(9, 11), Vector2(63, 47), Vector2(63, -29)], [Vector2(3, 5), Vector2(-63, 47)]],
		[ELL, [Vector2(-10, -10), Vector2(10, 10)], [Vector2(10, -10)]],
	]
	var rig := flooded()
	for case: Array in cases:
		var wall := obstacle(rig, case[0])
		await frames(1)
		check_solids(rig, case[1], case[2], str(case[0]))
		wall.free()


func test_it_follows_changes_of_its_shapes() -> void:
	var rig := flooded()
	var wall := obstacle(rig, Rig.circle(6), {"position": Vector2(-30, 0)})
	var child: CollisionShape2D = wall.get_child(0)
	await frames(1)
	child.shape.radius = 16
	var polygon: CollisionPolygon2D = Rig.configure(CollisionPolygon2D.new(), {"polygon": ELL})
	polygon.position.x = 60
	wall.add_child(polygon)
	await frames(1)
	check_solids(rig, [Vector2(-43, 0), Vector2(20, 10)], [Vector2(40, -10)], "grown and added")
	child.disabled = true
	polygon.build_mode = CollisionPolygon2D.BUILD_SEGMENTS
	await frames(1)
	check_solids(rig, [Vector2(10, 0)], [Vector2(-30, 0), Vector2(20, 10)], "disabled and hollow")
	child.free()
	polygon.polygon = [Vector2(-20, 30), Vector2(20, 30)]
	await frames(1)
	check_solids(rig, [Vector2(30, 30)], [Vector2(10, 0)], "new points")
	wall.enabled = false
	await frames(1)
	check_solids(rig, [], [Vector2(30, 30)], "switched off")


func test_a_body_or_an_area_lends_its_shapes_where_it_is() -> void:
	var rig := flooded()
	var body := shaped(StaticBody2D.new(), rig, box(40, 8), {"position": Vector2(-30, 0), "rotation": PI / 2})
	var area := shaped(Area2D.new(), rig, ELL, {"position": Vector2(30, 0), "scale": Vector2(-1, 1)})
	obstacle_of(self, body)
	obstacle_of(self, area)
	await frames(1)
	check_solids(rig, [Vector2(-30, 17), Vector2(40, -10)], [Vector2(-15, 0), Vector2(20, -10)], "both")
	body.get_child(0).disabled = true
	area.get_child(0).disabled = true
	await frames(1)
	check_solids(rig, [], [Vector2(-30, 17), Vector2(40, -10)], "disabled")


func test_a_sprite_is_solid_where_its_frame_is_opaque() -> void:
	# The first frame is opaque at its top left, and the second at its bottom right.
	var opaque := func(uv: Vector2) -> Color:
		return Color(1, 1, 1, float(uv.x < 0.25 if uv.y < 0.5 else uv.x > 0.75))
	var sheet := Rig.texture(Vector2i(80, 40), opaque)
	var rig := flooded()
	var sprite: Sprite2D = Rig.configure(Sprite2D.new(), {"texture": sheet, "hframes": 2})
	obstacle_of(rig, sprite)
	var quarters := [Vector2(-10, -10), Vector2(10, -10), Vector2(-10, 10), Vector2(10, 10)]
	var steps := [
		[{}, 0],
		[{"flip_h": true}, 1],
		[{"frame": 1}, 2],
		[{"flip_h": false, "hframes": 1, "region_enabled": true, "region_rect": Rect2(40, 0, 40, 40)}, 3],
		[{"centered": false, "offset": Vector2(-40, -40)}, 0],
	]
	for step: Array in steps:
		Rig.configure(sprite, step[0])
		await frames(1)
		var open := quarters.duplicate()
		check_solids(rig, [open.pop_at(step[1])], open, str(step[0]))
	rig.free()

	rig = flooded()
	var animated := AnimatedSprite2D.new()
	animated.sprite_frames = SpriteFrames.new()
	for left: int in [0, 40]:
		var frame := Rig.configure(AtlasTexture.new(), {"atlas": sheet, "region": Rect2(left, 0, 40, 40)})
		animated.sprite_frames.add_frame(&"default", frame)
	obstacle_of(rig, animated)
	await frames(1)
	check_solids(rig, [quarters[0]], [quarters[3]], "the first frame")
	Rig.configure(animated, {"frame": 1, "flip_v": true})
	await frames(1)
	check_solids(rig, [quarters[1]], [quarters[0], quarters[3]], "the second, flipped")


func test_tiles_are_solid_where_physics_says_however_they_are_flipped() -> void:
	var rig := flooded()
	var layer := tile_map()
	for flips: int in 8:
		layer.set_cell(Vector2i(flips - 4, -3), 0, LEDGE, flips << 12)
		layer.set_cell(Vector2i(flips - 4, -2), 0, SLOPE, flips << 12)
		for y: int in 4:
			layer.set_cell(Vector2i(flips - 4, y - 1), 0, BLOCK if rng.randf() < 0.6 else FLOOR)
	obstacle_of(rig, layer)
	await frames(3)
	var ink := rig.ink()
	var query := PhysicsPointQueryParameters2D.new()
	var counts := {"solid": 0, "wrong": 0}
	for y: int in range(-47, 48, 2):
		for x: int in range(-63, 64, 2):
			var hits := 0
			for nudge: Vector2 in [Vector2(0.2, 0.1), Vector2(-0.2, -0.1), Vector2(0.1, -0.2)]:
				query.position = rig.to_global(Vector2(x, y) + nudge)
				hits += get_world_2d().direct_space_state.intersect_point(query, 1).size()
			counts.solid += int(hits == 3)
			counts.wrong += int(hits % 3 == 0 and (hits == 3) != (ink.at(Vector2(x, y)).a == 0.0))
	check_greater(counts.solid, 1000, "cells in tiles")
	check_eq(counts.wrong, 0, "cells that differ from physics")


func test_a_large_map_is_followed_through_edits_and_travel() -> void:
	var rig := flooded({"world_space": true})
	var layer := tile_map()
	layer.visible = false
	for index: int in 6400:
		@warning_ignore("integer_division")
		layer.set_cell(Vector2i(index % 320, index / 320), 0, BLOCK if index % 320 == 300 else FLOOR)
	var walls := obstacle_of(self, layer)
	rig.position = Vector2(64, 48)
	await frames(2)
	layer.set_cell(Vector2i(4, 3), 0, BLOCK)
	await frames(8)
	check_solids(rig, [Vector2(8, 8)], [Vector2(-8, 8)], "after set_cell()")
	layer.erase_cell(Vector2i(4, 3))
	layer.set_cell(Vector2i(3, 3), 0, BLOCK)
	walls.refresh()
	await frames(1)
	check_solids(rig, [Vector2(-8, 8)], [Vector2(8, 8)], "after refresh()")
	rig.position = Vector2(300 * TILE, 160)
	await frames(2)
	check_solids(rig, [Vector2(8, -40), Vector2(8, 40)], [Vector2(-8, 8), Vector2(24, 8)], "far away")
	layer.collision_enabled = false
	await frames(1)
	check_solids(rig, [], [Vector2(8, 40)], "without collision")
	layer.collision_enabled = true
	layer.tile_set.get_source(0).get_tile_data(BLOCK, 0).remove_collision_polygon(0, 0)
	await frames(1)
	check_solids(rig, [], [Vector2(8, 40)], "after an edit of the tile set")


func test_copies_moved_and_reloaded_nodes_work() -> void:
	var rig := flooded()
	var body := shaped(StaticBody2D.new(), rig, Rig.circle(8), {"position": Vector2(-40, 0)})
	var wall := obstacle(body, null, {"source_path": ^"..", "collision_layer": 3})
	var feeler := shaped(
		FluidSensorNode.new(), body, Rig.circle(4), {"position": Vector2(0, 20), "threshold": 0.3}
	)
	await frames(2)
	for node: Node in body.find_children("*", "", true, false):
		node.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	check_eq(ResourceSaver.save(scene, "user://world.tscn"), OK)
	var loaded: Node2D = (
		ResourceLoader.load("user://world.tscn", "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	)
	DirAccess.remove_absolute("user://world.tscn")
	rig.add_named(loaded, "Loaded", {"position": ZERO})
	var copy := rig.add_named(body.duplicate(), "Copy", {"position": Vector2(40, 0)})
	body.reparent(self)
	await frames(5)
	check_solids(rig, [Vector2(-40, 0), ZERO, Vector2(40, 0)], [Vector2(20, 0)], "all three")
	check_eq(loaded.get_node(NodePath(wall.name)).collision_layer, 3)
	for root: Node in [body, loaded, copy]:
		check(root.get_node(NodePath(feeler.name)).is_in_ink(), "the sensor of " + root.name)


func test_bad_input_is_named_once_and_the_rest_goes_on() -> void:
	var rig := flooded()
	var nothing := [Vector2(NAN, 0), Vector2(9, 0), Vector2(0, 9)]
	var doomed := shaped(Area2D.new(), rig, Rig.circle(5))
	var cases := [
		[obstacle(rig, null), "source_path is empty and there is no shape"],
		[obstacle(rig, null, {"source_path": ^"Nothing"}), 'source_path is "Nothing"'],
		[obstacle(rig, null, {"source_path": ^".."}), "source_path gives no form"],
		[obstacle_of(rig, Area2D.new()), "source_path leads to a node without shapes"],
		[obstacle_of(rig, Sprite2D.new()), "source_path's texture is empty"],
		[obstacle_of(rig, AnimatedSprite2D.new()), "source_path leads to an AnimatedSprite2D without"],
		[obstacle_of(rig, TileMapLayer.new()), "source_path leads to a TileMapLayer without"],
		[obstacle_of(rig, doomed), "source_path is"],
		[obstacle(rig, nothing, {"visible": false}), 'the shape "CollisionPolygon2D" has no usable outline'],
		[obstacle(rig, [], {"visible": false}), 'the shape "CollisionPolygon2D" has no usable outline'],
		[obstacle(rig, Rig.circle(INF)), 'the shape "CollisionShape2D" has no usable outline'],
		[sensor(rig, WorldBoundaryShape2D.new()), 'the shape "CollisionShape2D" has no end'],
		[sensor(rig, box(9, 9), {"drag_body_path": ^".."}), 'drag_body_path is ".."'],
		[sensor(rig, box(9, 9), {"threshold": NAN}), "threshold cannot be"],
		[
			obstacle(rig, box(9, 9), {"collision_layer": -1, "position": Vector2(30, 30)}),
			"collision_layer cannot be"
		],
	]
	for case: Array in cases:
		var early: bool = case[1].ends_with("cannot be")
		expect_message(case[1] if early else '%s": %s' % [case[0].get_path(), case[1]])
	obstacle(rig, box(9, 9), {"scale": ZERO})
	await frames(1)
	doomed.free()
	await frames(6)
	check(rig.ink().is_sound())
	check_solids(rig, [Vector2(30, 30)], [ZERO], "the good one")
