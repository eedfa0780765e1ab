extends "res://weather/weather_test.gd"
## The weather's wind in a controller.

const OWN := Vector2(3, 4)


func test_smoke_leans_with_the_rain() -> void:
	var fluid := _add_fluid()
	var weather := add_weather({"wind_controller_path": fluid.get_path(), "wind_strength": 100.0, "speed": 2.0})
	for angle: float in [30.0, -30.0]:
		weather.wind_angle = angle
		fluid.splat(Vector2.ZERO, 10.0, Color.WHITE, Vector2.ZERO)
		await frames(4)
		var wind := Vector2(100.0 * signf(angle), 0.0)
		check_near(fluid.wind, wind, 0.01, "the controller's wind")
		check_eq(weather.get_wind(), fluid.wind, "get_wind()")
		check_near(fluid.get_velocity_image().get_pixel(16, 16).r, wind.x, 10.0, "the flow")


func test_a_controller_gets_its_own_wind_back() -> void:
	var fluid := _add_fluid()
	fluid.add_to_group(&"windy")
	var first := add_weather({"wind_group": &"windy", "intensity": 0.0})
	var second := add_weather({"wind_controller_path": fluid.get_path(), "wind_angle": 60.0})
	await frames(1)
	check_eq(fluid.wind, second.get_wind(), "the stronger wind wins")
	second.free()
	await frames(1)
	check_eq(fluid.wind, first.get_wind(), "the other is left")
	first.enabled = false
	check_eq(fluid.wind, OWN, "disabled")
	first.enabled = true
	await frames(1)
	fluid.wind = 2.0 * OWN
	await frames(1)
	check_eq(fluid.wind, first.get_wind(), "it blows on")
	fluid.remove_from_group(&"windy")
	await frames(1)
	check_eq(fluid.wind, 2.0 * OWN, "the wind that the game set meanwhile")


func test_a_lost_controller_is_reported_once() -> void:
	var fluid := _add_fluid()
	add_weather({"wind_controller_path": fluid.get_path()})
	await frames(1)
	fluid.free()
	expect_message("wind_controller_path is")
	await frames(3)


func _add_fluid() -> FluidSimulationController:
	var fluid := FluidSimulationController.new()
	fluid.texture_size = Vector2i(64, 64)
	fluid.wind = OWN
	add_child(fluid)
	return fluid
