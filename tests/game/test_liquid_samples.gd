extends "res://game/test_sample_game.gd"
## timeout: 300
## The solvers of the liquid samples. The second Godot inherits this one's validation layers.


func test_the_water_of_both_samples_keeps_its_volume_and_its_bounds() -> void:
	var seen := _play("play_liquids.gd", 30, ["--gpu-validation"])
	check_eq(seen.dam.drawn, 1000.0, "the dam break's particles")
	# A block of 1.4 by 1.5 by 1.8, spread over the floor of 4.4 by 1.8 less the pillar.
	var depth := 1.4 * 1.5 * 1.8 / (4.4 * 1.8 - PI * 0.04)
	check_near(seen.dam.settled.y, 0.5 * depth, 0.1 * depth, "the mean height once it has settled")
	check_near(seen.dam.settled.x, 2.2, 0.5, "it has spread along the tank")
	check_eq(seen.dam.settled.stray, 0.0, "particles outside the tank or in its pillar")
	check_near(Vector2(seen.dam.again.x, seen.dam.again.y), Vector2(0.7, 0.75), 0.03, "it starts again")

	check_eq(seen.pool.drawn, 6000.0, "the pool's particles")
	check_eq(seen.pool.stray, 0.0, "particles outside the pool or in its pillar")
	check_near(seen.pool.level, 0.35, 0.02, "the top layer of four, in water 0.4 deep")
	check_between(seen.pool.waves, 0.1, 0.5, "the height of the waves")
	check_greater(seen.pool.drops, 0.0, "the drops above a click")
	check_eq(
		[seen.pool.idle_controls, seen.pool.missing_rows], [[], 0.0], "every setting has a working control"
	)


func test_the_dam_break_only_shows_a_line_under_compatibility() -> void:
	var seen := _play("play_liquids.gd", 30, ["--rendering-method", "gl_compatibility", "--", "dam"])
	check("needs compute shaders" in seen.dam.hint, "the line")
	check_eq(seen.dam.drawn, 0.0, "particles")


## The log becomes this one's, where xtask tells findings from the noise of the engine.
func _judge(line: String) -> void:
	print(line)
