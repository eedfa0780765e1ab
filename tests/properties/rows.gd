extends RefCounted
## The table of test_every_property.gd, which says what its columns are. Enums are in the manual's order.

const ZERO := Vector2.ZERO
const MARKER := ^"../Marker"
const OTHER := ^"../Other"
const AMOUNT := "ink().total"
const LIGHT := "seen().total"
const SPEED := "flow().rms"
const X := "ink().centroid.x"
const Y := "ink().centroid.y"
const GLOWING := {"dye_glow_boost": 0.6}
## The properties whose effect needs more than a row or a twin, each with the test that shows it.
const ELSEWHERE := {
	"FluidBrushNode.global_texture_include_hidden":
	"capture/test_same_frame.gd::test_a_viewports_hidden_nodes_stamp_on_request",
	"FluidBrushNode.pivot_follow_visual_center":
	"capture/test_node_capture.gd::test_size_rotation_flips_and_pivot",
	"FluidBrushNode.target_node_include_hidden":
	"capture/test_node_capture.gd::test_polygons_lines_and_labels_follow_their_changes_at_once",
	"FluidBrushNode.target_node_respect_clip": "capture/test_same_frame.gd::test_an_ancestor_clips",
	"FluidSurface3D.ignore_time_scale": "surface/test_waves.gd::test_it_fades_by_its_clock",
	"FluidSurface3D.off_screen_mode": "surface/test_waves.gd::test_it_fades_by_its_clock",
	"FluidSurface3D.max_fps": "surface/test_waves.gd::test_max_fps_leaves_frames_out",
	"FluidSurface3D.detect_bodies":
	"surface/test_waves.gd::test_what_moves_through_it_makes_a_wake_and_what_jumps_makes_none",
	"FluidSurface3D.depth": "surface/test_floating.gd::test_it_lifts_nothing_below_its_depth",
	"FluidSurface3D.density":
	"surface/test_waves.gd::test_bodies_float_by_their_mass_bob_on_waves_and_drift",
	"FluidSurface3D.collision_layer": "surface/test_waves.gd::test_particles_ring_it_and_are_gone",
	"FluidSurface3D.field_materials":
	"surface/test_drawing.gd::test_a_current_carries_ink_round_a_rock_and_a_wake_leaves_foam",
	"FluidVolumeEmitter3D.reach": "volume/test_air.gd::test_an_emitter_can_keep_to_its_own_volume",
	"VfxParticleEmitter3D.bounce":
	"particles/test_collision.gd::test_it_bounces_as_high_as_it_should_and_comes_to_rest_at_any_frame_rate",
	"VfxParticleEmitter3D.collision_mode":
	"particles/test_collision.gd::test_it_bounces_as_high_as_it_should_and_comes_to_rest_at_any_frame_rate",
	"VfxParticleEmitter3D.friction":
	"particles/test_collision.gd::test_friction_stops_it_as_coulomb_says_over_a_seam",
	"VfxParticleEmitter3D.collision_mask":
	"particles/test_collision.gd::test_it_dies_on_its_own_layers_and_is_let_out_of_what_it_is_born_in",
	"VfxParticleEmitter3D.collision_layer":
	"particles/test_collision.gd::test_a_force_pushes_those_on_its_layers_within_their_bounds",
	"VfxParticleEmitter3D.sub_emitter_path":
	"particles/test_collision.gd::test_a_chain_fires_at_each_death_and_the_system_waits_for_the_last",
	"VfxParticleEmitter3D.sub_emitter_mode":
	"particles/test_collision.gd::test_a_chain_fires_at_each_death_and_the_system_waits_for_the_last",
	"VfxParticleEmitter3D.sub_emitter_amount":
	"particles/test_collision.gd::test_a_chain_fires_at_each_death_and_the_system_waits_for_the_last",
	"VfxParticleEmitter3D.size_curve":
	"particles/test_shaping.gd::test_curves_multiply_its_size_and_colour_and_follow_their_changes",
	"VfxParticleEmitter3D.color_ramp":
	"particles/test_shaping.gd::test_curves_multiply_its_size_and_colour_and_follow_their_changes",
	"VfxParticleEmitter3D.soft_distance":
	"particles/test_shaping.gd::test_a_soft_one_fades_before_what_is_behind_it",
	"VfxParticleEmitter3D.lit": "particles/test_shaping.gd::test_a_lit_one_takes_the_light_from_its_side",
	"VfxParticleEmitter3D.local_coords":
	"particles/test_starting.gd::test_local_particles_go_with_the_emitter_and_still_fall_down",
	"VfxWeather.roof_layers":
	"weather/test_world.gd::test_a_roof_keeps_it_out_and_it_is_seen_through_the_door",
	"VfxWeather.layers": "weather/test_world.gd::test_a_roof_keeps_it_out_and_it_is_seen_through_the_door",
	"VfxWeather.wind_heading":
	"weather/test_world.gd::test_the_ground_is_wet_or_snowy_where_the_wind_takes_it",
	"VfxWeather.roof_update_interval":
	"weather/test_world.gd::test_the_ground_is_wet_or_snowy_where_the_wind_takes_it",
	"VfxWeather.ground_materials":
	"weather/test_world.gd::test_the_ground_is_wet_or_snowy_where_the_wind_takes_it",
	"VfxWeather.ground_cover":
	"weather/test_world.gd::test_the_ground_is_wet_or_snowy_where_the_wind_takes_it",
	"FluidVolume3D.ignore_time_scale": "volume/test_air.gd::test_it_fades_by_its_clock",
	"FluidVolume3D.off_screen_mode": "volume/test_air.gd::test_it_fades_by_its_clock",
	"FluidVolume3D.max_fps": "volume/test_air.gd::test_max_fps_leaves_frames_out",
	"FluidVolume3D.max_steps_per_frame": "volume/test_air.gd::test_a_long_frame_is_cut_at_the_most_steps",
	"FluidVolume3D.queryable":
	"volume/test_air.gd::test_the_smoke_along_a_line_is_its_amount_times_the_metres",
	"VfxParticleEmitter3D.flow_volume_path": "volume/test_air.gd::test_particles_ride_its_air_and_its_wind",
	"FluidBakerNode.camera_path":
	"volume/test_flipbooks.gd::test_it_needs_a_camera_and_keeps_a_file_of_another_kind",
	"FluidBakerNode.motion_vectors":
	"volume/test_flipbooks.gd::test_motion_vectors_hold_the_way_of_a_frame",
	"FluidBakerNode.six_way_lighting":
	"volume/test_flipbooks.gd::test_six_way_maps_take_the_light_where_they_play",
	"FluidLiquid2D.density": "tank/test_surroundings.gd::test_bodies_float_and_sink_by_their_mass",
	"FluidLiquid2D.max_particles":
	"tank/test_liquids.gd::test_pouring_stops_at_max_particles_with_one_warning",
	"FluidLiquid2D.ignore_time_scale": "tank/test_liquids.gd::test_it_falls_by_its_clock",
	"FluidLiquid2D.max_fps": "tank/test_liquids.gd::test_it_falls_by_its_clock",
	"FluidLiquid2D.off_screen_mode": "tank/test_liquids.gd::test_it_falls_by_its_clock",
	"FluidLiquid3D.density": "tank/test_surroundings.gd::test_bodies_float_and_sink_by_their_mass",
	"FluidLiquid3D.max_particles":
	"tank/test_liquids.gd::test_pouring_stops_at_max_particles_with_one_warning",
	"FluidLiquid3D.ignore_time_scale": "tank/test_liquids.gd::test_it_falls_by_its_clock",
	"FluidLiquid3D.max_fps": "tank/test_liquids.gd::test_it_falls_by_its_clock",
	"FluidLiquid3D.off_screen_mode": "tank/test_liquids.gd::test_it_falls_by_its_clock",
	"FluidPool.max_idle_memory_mib":
	"cost/test_memory.gd::test_the_pool_keeps_no_more_bytes_than_its_limit",
	"FluidPool.quality": "cost/test_budgets.gd::test_quality_lowers_the_resolution_and_keeps_the_look",
	"FluidSimulationController.queryable":
	"controller/test_queries.gd::test_a_question_that_cannot_be_answered_says_why_once",
	"FluidSimulationController.seed":
	"fire/test_turbulence.gd::test_the_same_seed_gives_the_same_picture_later_and_elsewhere",
	"FluidStain2D.wash_mask": "stain/test_stain.gd::test_a_script_and_other_ink_wash_it",
	"FluidState.data": "controller/test_state.gd::test_a_state_of_another_run_goes_on_as_it_did_there",
	"FluidSimulationController.max_fps":
	"cost/test_budgets.gd::test_max_fps_leaves_frames_out_and_keeps_the_speed",
	"FluidSimulationController.max_steps_per_frame":
	"cost/test_budgets.gd::test_max_steps_per_frame_bounds_a_slow_frame_and_keeps_the_speed",
	"FluidSimulationController.off_screen_mode":
	"cost/test_budgets.gd::test_an_effect_off_the_screen_pauses_and_goes_on",
	"FluidSimulationController.field_materials":
	"heat/test_fields.gd::test_a_material_sees_nothing_once_its_controller_is_done",
	"GroupNoiseCaptureViewport.pool_subviewports":
	"capture/test_lifetime.gd::test_pooled_layers_are_reused_and_blank",
	"VfxParticleSystem3D.enable_visibility_culling":
	"particles/test_motion.gd::test_a_culled_system_does_no_work_and_catches_up",
	"VfxParticleSystem3D.max_particles":
	"editor/test_editor.gd::test_emitters_over_their_systems_budget_are_warned_of",
}


## The rows by class. test_every_class.gd tries the other classes.
static func tables() -> Dictionary:
	return {
		"FluidSimulationController": controller(), "FluidBrushNode": brush(), "FluidEffectNode": effect()
	}


static func controller() -> Array:
	var dye_glow := {"dye_glow_mode": 1, "dye_base_ink_opacity": 0.0}
	var swinging := {"dye_color_variation_strength": 0.3}
	var pulsing := {"dye_glow_boost": 0.3, "dye_glow_pulse_strength": 1.0}
	var blinn_phong := {"lighting_model": 2}
	var metallic := {"lighting_model": 3}
	var glossy := {"lighting_model": 4}
	var small := {"texture_size": Vector2i(32, 32)}
	return [
		["auto_fit_to_window", "dot", false, true, "ink().size.x", 0.49, small],
		["use_deferred_init", "dot", false, true, "first.total", -0.99],
		[
			"texture_size",
			"dot",
			Vector2i(32, 24),
			Vector2i(64, 48),
			"ink().size.x * ink().area.size.x",
			0.74
		],
		["sim_area_size", "dot", ZERO, Vector2(128, 96), "seen().spread.x", 0.4],
		["centered", "dot", true, false, "seen().centroid.x + 1", 0.7],
		["world_space", "left_behind", false, true, "seen().centroid.x", -0.95],
		["boundary_mode", "gale", 0, 1, AMOUNT, 0.5],
		["boundary_mode", "gale", 0, 2, "ink().within(Vector2(-16, 0), 24)", 0.9],
		["edge_fade", "edge_dot", 0.0, 0.3, LIGHT, -0.3],
		["simulation_scale", "puff", 0.25, 1.0, "flow().size.x", 0.74],
		["pressure_iterations", "puff", 1, 40, "first_flow.divergence()", -0.05],
		[
			"path_bake_resolution",
			"zigzag",
			8,
			64,
			"flow().at(Vector2(0, 0)).x - flow().at(Vector2(0, 12)).x",
			0.3
		],
		["path_bake_sample_density", "stream", 1, 8, "flow().at(Vector2(0, 14)).x", 0.5],
		["simulation_active", "dot", true, false, AMOUNT, -0.99],
		["auto_sleep_enabled", "empty", true, false, "controller.is_sleeping()", -0.99],
		["ignore_time_scale", "fading_dot", false, true, AMOUNT, -0.1],
		["free_when_finished", "puff", false, true, "is_gone", 0.99, {"dye_evaporation": 100.0}],
		["collision_layer", "sensed_dot", 1, 2, "get_node('Sensor').get_density()", -0.99],
		["collision_mask", "walled_dot", 1, 2, AMOUNT, 0.3],
		["dye_brightness", "dot", 1.0, 2.0, LIGHT, 0.45],
		["dye_glow_mode", "dot", 0, 1, "seen().color.b", -0.1, GLOWING],
		["dye_glow_boost", "dot", 0.0, 1.0, LIGHT, 0.4],
		["dye_base_ink_opacity", "dot", 1.0, 0.0, LIGHT, -0.5, GLOWING],
		["dye_alpha_gain", "fading_dot", 1.0, 2.0, LIGHT, 0.4],
		["dye_velocity_visibility_scale", "puff", 1.0, 40.0, LIGHT, 0.5, dye_glow],
		["dye_color_variation_strength", "dot", 0.0, 0.6, "seen().color.r", -0.3],
		["dye_color_variation_speed", "dot", 0.0, 12.0, "seen().color.g", -0.3, swinging],
		[
			"dye_glow_pulse_strength",
			"dot",
			0.0,
			1.0,
			LIGHT,
			0.15,
			GLOWING.merged({"dye_glow_pulse_speed": 1.0})
		],
		["dye_glow_pulse_speed", "dot", 1.0, 3.0, LIGHT, -0.3, pulsing],
		["dye_alpha_cutoff", "dot", 0.04, 0.8, LIGHT, -0.2],
		["lighting_model", "lit_dot", 0, 1, LIGHT, -0.4],
		["lighting_ambient", "lit_dot", 0.0, 1.0, LIGHT, 0.4],
		["lighting_relief", "lit_dot", 0.0, 0.3, "seen().centroid.x", 0.9],
		["lighting_smoothing", "lit_dot", 0.0, 0.25, "seen().at(Vector2(-5, 0)).a", -0.03],
		["lighting_volume", "lit_dot", 0.0, 1.0, LIGHT, -0.2],
		[
			"lighting_highlight_color",
			"lit_dot",
			Color.BLACK,
			Color.BLUE,
			"seen().color.b",
			0.2,
			blinn_phong
		],
		["lighting_shininess", "lit_dot", 4.0, 200.0, LIGHT, -0.3, blinn_phong],
		["lighting_metallic", "lit_dot", 0.0, 1.0, "seen().at(Vector2(-8, 0)).a", -0.5, metallic],
		["lighting_roughness", "lit_dot", 0.25, 1.0, "seen().peak", -0.2, metallic],
		["lighting_specular_color", "lit_dot", Color.BLACK, Color.BLUE, "seen().color.b", 0.5, glossy],
		["lighting_glossiness", "lit_dot", 0.0, 0.7, "seen().peak", 0.2, glossy],
		["dye_evaporation", "dot", 0.0, 2.0, AMOUNT, -0.4],
		["dye_hard_clear_threshold", "dot", 0.0, 0.8, AMOUNT, -0.2],
		["decay_distance_factor", "puff", 0.0, 8.0, AMOUNT, -0.1],
		["decay_velocity_factor", "puff", 0.0, 2.0, AMOUNT, -0.2],
		["viscosity", "puff", 0.0, 1.5, "flow().peak", -0.3],
		["curl_strength", "long_stroke", 0.0, 100.0, SPEED, 0.05],
		["curl_idle_scale", "puff", 0.0, 1.0, SPEED, 0.05, {"curl_strength": 100.0}],
		["idle_velocity_damping", "puff", 1.0, 0.9, SPEED, -0.6],
		["max_velocity", "long_stroke", 2.4, 0.2, "flow().peak", -0.5],
		["velocity_floor", "puff", 0.0, 2.0, SPEED, -0.9],
		["pressure_dissipation", "long_stroke", 0.999, 0.1, "flow().divergence()", 0.2],
		["buoyancy", "hot_dot", 0.2, 1.5, Y, -0.6],
		["cooling", "hot_dot", 0.0, 30.0, Y, 0.5, {"buoyancy": 1.5}],
		["ink_weight", "dot", -1.0, 1.0, Y, 1.5],
		["wind", "dot", ZERO, Vector2(30, 0), X, 0.95],
		["heat_gradient", "hot_dot", null, Gradient.new(), "seen().color.b", 0.5],
		["preprocess", "flame", 0.0, 0.5, "first.total", 0.9],
		[
			"style",
			"dot",
			null,
			Rig.configure(FluidStyle.new(), {"palette": [Color.BLUE]}),
			"seen().color.b",
			0.8
		],
		["turbulence", "stirred_dot", 0.2, 2.0, SPEED, 0.6],
		["turbulence_size", "stirred_dot", 4.0, 20.0, SPEED, 0.5],
		["ignition_temperature", "flame", 0.3, 0.7, AMOUNT, -0.99],
		["burn_rate", "flame", 1.0, 8.0, AMOUNT, 0.7],
		["flame_speed", "fuse", 20.0, 300.0, AMOUNT, 0.5],
		["burn_heat", "flame", 0.0, 4.0, Y, -0.2],
		["burn_expansion", "flame", 0.0, 4.0, "ink().spread.x", 0.2],
		["fuel_decay", "fuse", 0.0, 10.0, AMOUNT, -0.6],
		["smoke_color", "flame", Color.RED, Color.BLUE, "ink().color.b", 0.99],
		["smoke_fade_rate", "flame", 0.0, 20.0, AMOUNT, -0.5],
		["ambient_color", "fog", Color(1, 1, 1, 0.2), Color(1, 1, 1, 0.8), AMOUNT, 0.7],
		["ambient_recovery", "fog", 0.0, 10.0, "ink().at(Vector2(0, 0)).a", 0.9],
		["ambient_variation", "fog", 0.0, 1.0, "ink().peak", 0.3],
		["ambient_size", "fog", 8.0, 1e5, "ink().peak / ink().total", -0.15],
		["input_velocity_cap_scale", "long_stroke", 0.5, 10.0, SPEED, 0.4],
		["input_velocity_add_scale", "long_stroke", 0.1, 1.0, SPEED, 0.4],
		["outflow_velocity_cap_scale", "spray", 0.3, 5.0, SPEED, 0.4],
		["outflow_velocity_add_scale", "spray", 0.1, 0.8, SPEED, 0.4],
	]


static func brush() -> Array:
	return _emission() + _stamp() + _color() + _forces()


static func effect() -> Array:
	var inner := Curve.new()
	inner.add_point(Vector2(0, 1))
	inner.add_point(Vector2(0.2, 0))
	var outer := Gradient.new()
	var brighter_below := Rig.texture(
		Vector2i(32, 32), func(uv: Vector2) -> Color: return Color(uv.y, uv.y, uv.y)
	)
	var brighter_above := Rig.texture(
		Vector2i(32, 32), func(uv: Vector2) -> Color: return Color(1, 1, 1, 1 - uv.y)
	)
	var gathered := "10 - " + X
	var turning := {"vortex_strength": 1.0, "pure_vortex": true}
	return [
		["direction", "field", -1.0, 1.0, X + " - 10", 1.5],
		["force_mode", "field", 0, 1, Y, -0.9],
		["direction_vector", "field", Vector2.UP, Vector2.DOWN, Y, 1.5, {"force_mode": 1}],
		["path", "field", ^"../Up", ^"../Down", Y, 1.5, {"force_mode": 2}],
		["path_width", "stream", 6.0, 24.0, SPEED, 0.3],
		["force_texture", "field", brighter_above, brighter_below, Y, 1.5, {"force_mode": 3}],
		["strength", "field", 0.3, 1.0, gathered, 0.5],
		["strength_gradient", "field", null, inner, gathered, -0.7],
		["strength_gradient", "field", null, outer, gathered, -0.3],
		["vortex_strength", "field", 0.0, 1.0, Y, -0.9],
		["vortex_direction", "field", 1.0, -1.0, Y, 1.5, turning],
		["pure_vortex", "field", false, true, "ink().centroid.length()", 0.2, {"vortex_strength": 1.0}],
		["reach", "visited", 1, 0, gathered, -0.99],
		["collision_mask", "visited", 1, 2, gathered, -0.99],
		["force_mode", "visited", 0, 4, "flow().divergence()", -0.5],
		[
			"turbulence_size",
			"visited",
			4.0,
			40.0,
			"ink().centroid.distance_to(Vector2(10, 0))",
			0.5,
			{"force_mode": 4}
		],
		["edge_softness", "field", 0.1, 1.0, gathered, -0.12],
		["enabled", "field", true, false, gathered, -0.99],
	]


static func _emission() -> Array:
	var by_node := {"emit_mode": 2, "emit_target_path": MARKER}
	return [
		["emitting", "dot", true, false, AMOUNT, -0.99],
		["duration", "long_stroke", 0.0, 0.05, AMOUNT, -0.4],
		["emit_mode", "dot", 1, 2, Y, 0.99, by_node],
		["emit_trigger", "dot", 1, 0, AMOUNT, -0.99],
		["emit_trigger", "dot", 1, 2, AMOUNT, -0.99],
		["emit_target_path", "dot", OTHER, MARKER, Y, 1.9, by_node],
		["global_texture_viewport_path", "viewports", ^"../Upper", ^"../Lower", Y, 1.9],
		["global_texture_use_content_motion", "viewports", false, true, "flow().heading.x", 0.9],
		["continuous_ink_mode", "whirl", true, false, AMOUNT, -0.5],
		["continuous_ink_quality", "whirl", 1, 150, "ink().spread.length()", 0.05],
		["interpolate_rotation", "swung_flag", false, true, AMOUNT, 0.3],
		["velocity_dissipation", "stroke", 1.0, 0.8, SPEED, -0.5],
		["dye_dissipation", "dot", 1.0, 0.95, AMOUNT, -0.5],
		["dye_evaporation", "dot", 0.0, 2.0, AMOUNT, -0.4],
		["temperature", "dot", -2.0, 2.0, Y, -1.5],
		["reach", "visited", 1, 0, AMOUNT, -0.99],
		["collision_mask", "visited", 1, 2, AMOUNT, -0.99],
		["fuel", "flame", 0.2, 1.0, AMOUNT, 0.6],
		["flicker", "flame", 0.0, 1.0, AMOUNT, -0.1],
		["dye_diffusion", "uncut_dot", 0.0, 10.0, "ink().spread.x", 0.05],
	]


static func _stamp() -> Array:
	var white := func(_uv: Vector2) -> Color: return Color.WHITE
	var wide := Rig.texture(Vector2i(16, 4), white)
	var tall := Rig.texture(Vector2i(4, 16), white)
	var by_range := {"brush_mask_source": 2}
	return [
		["brush_shape", "dot", 0, 1, "ink().spread.y", -0.6, {"brush_texture": wide}],
		["brush_shape", "dot", 0, 1, "ink().spread.y", -0.4, {"scale": Vector2(1, 0.5)}],
		["brush_shape", "flag", 0, 2, X, 0.99],
		["brush_texture", "flag", wide, tall, "ink().spread.y", 0.6],
		["input_radius", "dot", 0.15, 0.3, AMOUNT, 0.7],
		["radius_pixels", "dot", 0.0, 6.0, AMOUNT, -0.7],
		["brush_texture_size_mode", "flag", 0, 1, X, -0.1],
		["brush_texture_pixel_scale", "flag", 1.0, 2.0, AMOUNT, 0.7, {"brush_texture_size_mode": 1}],
		["brush_texture_rotation_degrees", "flag", 0.0, 90.0, Y, 1.2],
		["brush_rotation_source", "flag", 0, 1, Y, 1.2, {"rotation": 0.5 * PI}],
		["brush_rotation_source", "flag", 0, 2, Y, 1.2, {"emit_target_path": MARKER}],
		["brush_rotation_source", "flag", 0, 3, Y, 1.2, {"brush_rotation_node_path": MARKER}],
		["brush_rotation_node_path", "flag", OTHER, MARKER, Y, 1.2, {"brush_rotation_source": 3}],
		["brush_flip_h", "flag", false, true, X, -1.9],
		["brush_flip_v", "flag", false, true, Y, 1.9],
		["brush_mask_source", "bands", 0, 1, "ink().at(Vector2(10, 0)).a", -0.9],
		["brush_mask_source", "bands", 0, 2, X, -0.99],
		["brush_mask_source", "bands", 0, 3, "ink().at(Vector2(0, 0)).a", -0.9],
		["mask_invert", "ramp", false, true, X, -1.9],
		["mask_threshold", "ramp", 0.0, 0.7, AMOUNT, -0.4],
		["mask_softness", "ramp", 0.0, 1.0, AMOUNT, -0.2],
		["mask_target_color", "bands", Color.RED, Color(0, 0, 0.4), X, 1.9, by_range],
		["mask_color_tolerance", "bands", 0.3, 1.5, AMOUNT, 0.5, by_range],
	]


static func _color() -> Array:
	var green := Rig.texture(Vector2i(4, 1), func(_uv: Vector2) -> Color: return Color.GREEN)
	var red := Rig.texture(Vector2i(4, 1), func(_uv: Vector2) -> Color: return Color.RED)
	var redder_above := "ink().at(Vector2(0, -6)).r - ink().at(Vector2(0, 5)).r + 0.05"
	var linear := {"gradient_mode": 1, "gradient_rotation_node_path": MARKER, "emit_target_path": MARKER}
	return [
		["emit_dye", "long_stroke", true, false, "ink().total / flow().rms", -0.99],
		["inject_color_mode", "rainbow", 0, 1, "ink().color.b", 0.6],
		["inject_color_mode", "flag", 0, 2, "ink().color.g", 0.7],
		["input_color", "dot", Color.RED, Color.BLUE, "seen().color.b", 0.99],
		["inject_strength", "dot", 1.0, 2.0, "ink().peak", 0.48],
		["uniform_paint", "ramp", false, true, AMOUNT, 0.4],
		["uniform_paint", "flag", false, true, "ink().color.r", 0.99, {"inject_color_mode": 2}],
		["inject_blend", "overlap", 0.0, 1.0, "ink().at(Vector2(0, 0)).r", 0.95],
		["edge_hardness", "dot", 1.25, 8.0, "ink().at(Vector2(10, 0)).a", 0.5],
		["ink_edge_bleed", "overlap", 0.0, 1.0, "ink().at(Vector2(11, 0)).b", 0.9],
		["gradient_mode", "rainbow", 0, 1, "ink().at(Vector2(-7, 0)).r", 0.3],
		["gradient_texture", "rainbow", red, green, "ink().color.g", 0.99],
		["gradient_rotation_degrees", "rainbow", 0.0, 90.0, redder_above, 0.8, linear],
		[
			"gradient_rotation_source",
			"rainbow",
			0,
			1,
			redder_above,
			0.8,
			linear.merged({"rotation": 0.5 * PI})
		],
		["gradient_rotation_source", "rainbow", 0, 2, redder_above, 0.8, linear],
		[
			"gradient_rotation_node_path",
			"rainbow",
			OTHER,
			MARKER,
			redder_above,
			0.8,
			linear.merged({"gradient_rotation_source": 3})
		],
	]


static func _forces() -> Array:
	var aim_y := "flow().heading.normalized().y"
	var aimed := {"spray_direction_mode": 2, "spray_target_path": MARKER}
	var still := {"force_scale": 20.0, "spread_force_reference": 0.01}
	var blurring := {
		"force_scale": 1.0, "spread_force_to_diffusion_scale": 30.0, "spread_force_reference": 0.001
	}
	return [
		["force_scale", "long_stroke", 10.0, 85.0, SPEED, 0.4],
		["spread_force_reference", "long_stroke", 0.001, 2.0, "ink().spread.y", -0.05, blurring],
		["spread_force_to_advection_scale", "long_stroke", 0.0, 4.0, "flow().upright", 0.2, still],
		["spread_force_to_diffusion_scale", "long_stroke", 0.0, 30.0, "ink().spread.y", 0.05, blurring],
		["spray_direction_mode", "moving_spray", 1, 0, aim_y, 0.5],
		["spray_direction_mode", "spray", 1, 2, aim_y, 0.5, aimed],
		["spray_direction_mode", "moving_spray", 1, 3, aim_y, 0.5],
		["spray_profile", "spray", 0, 1, "flow().upright", -0.1],
		["spray_fixed_direction", "spray", Vector2.RIGHT, Vector2.LEFT, X, -1.5],
		["spray_target_path", "spray", OTHER, MARKER, Y, 1.5, aimed],
		["spray_spread_degrees", "spray", 10.0, 180.0, X, -0.9],
		["spray_force", "spray", 0.01, 0.1, SPEED, 0.6],
		["spray_force_limit", "spray", 0.25, 0.01, SPEED, -0.5],
		["spray_outflow_strength", "spray", 0.0, 0.2, "ink().spread.x", 0.2, {"spray_force": 0.0}],
		["spray_velocity_scale", "moving_spray", 0.0, 4.0, SPEED, 0.2],
		[
			"spray_keep_last_direction_when_idle",
			"moving_spray",
			true,
			false,
			SPEED,
			-0.15,
			{"spray_direction_mode": 0}
		],
		["spray_use_direction_sweep", "swung_spray", false, true, "flow().heading.normalized().x", 0.1],
	]
