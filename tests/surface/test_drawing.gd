extends FluidTest
## How a surface and its fog are drawn, and what a user's shader gets of them.
## launch: default
## launch: --rendering-method mobile --render-thread separate
## timeout: 240

const PROBE := """shader_type spatial;
render_mode unshaded;
#include "res://addons/fluid_fx/shaders/fluid_water.gdshaderinc"
void fragment() {
	vec3 world = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec4 foam = fluid_water_foam(world);
	ALBEDO = vec3(0.5 + fluid_water_height(world), 0.5 + 0.5 * fluid_water_normal(world).x, foam.r * foam.a);
}"""
const BED := AABB(Vector3(-9, -2, -9), Vector3(18, 1, 18))


func _ready() -> void:
	allow_messages("causing RenderingServer synchronizations")


func test_a_shader_reads_its_height_normal_and_ink_however_it_is_placed() -> void:
	for placed: Dictionary in [{}, {"rotation": Vector3(0, 1, 0), "scale": Vector3(-1.5, 3, 1)}]:
		var pond := Pond.new(self, placed.merged({"wave_speed": 0.0, "material": _probe()}))
		check_near(await pond.seen_at(), Color(0.5, 0.5, 0), 0.01)
		var spot := Vector3(1, 0, -0.6)
		pond.surface.ripple(spot, 1.0, -0.4)
		pond.surface.add_ink(-spot, 0.6, Color(1, 0, 0, 3))
		check_near((await pond.seen_at(spot)).r, 0.9, 0.03)
		check_greater((await pond.seen_at(spot + Vector3(0.5, 0, 0))).g, 0.65)
		check_greater((await pond.seen_at(-spot)).b, 0.9)
		pond.surface.clear()
		check_near(await pond.seen_at(spot), Color(0.5, 0.5, 0), 0.01)
		pond.free()


func test_a_current_carries_ink_round_a_rock_and_a_wake_leaves_foam() -> void:
	var pond := Pond.new(self, {"current": Vector2(3, 0), "visible": false, "field_materials": [_probe()]})
	pond.add_block(BED, Color.WHITE).material_override = pond.surface.field_materials[0]
	pond.add_shaped(FluidObstacle3D.new(), AABB(Vector3(-1, -1, 1), Vector3(2, 2, 1.4)))
	for z: float in [-1.7, 1.7]:
		pond.surface.add_ink(Vector3(-2, 0, z), 0.6, Color(1, 0, 0, 3))
	pond.surface.advance(0.6)
	check_greater((await pond.seen_at(Vector3(0.1, 0, -1.7))).b, 0.5)
	check_less((await pond.seen_at(Vector3(0.1, 0, 1.7))).b, 0.02)
	pond.surface.current = Vector2.ZERO
	pond.surface.clear()
	await _wade(pond)
	check_greater((await pond.seen_at(Vector3(-0.5, 0, -1))).b, 0.2)
	pond.surface.free()
	check_near(await pond.seen_at(Vector3(-0.5, 0, -1)), Color(0.5, 0.5, 0), 0.01)


func test_its_water_tints_by_depth_and_covers_a_lake_beyond_the_square() -> void:
	var pond := Pond.new(self, {"color": Color.BLUE, "clarity": 1.0, "choppiness": 0.0, "follow_size": 2.0})
	pond.surface.follow_path = pond.camera.get_path()
	pond.add_block(BED, Color.WHITE)
	pond.add_block(AABB(Vector3(2, -1, -9), Vector3(1, 0.9, 18)), Color.WHITE)
	for spot: Vector3 in [
		Vector3.ZERO, Vector3(-2, 0, 0), Vector3(0, 0, 2), Vector3(1.4, 0, 0), Vector3(-2, 0, -2)
	]:
		check_near(await pond.seen_at(spot), Color(exp(-2.2), exp(-2.2), exp(-0.8)), 0.03, str(spot))
	check_greater((await pond.seen_at(Vector3(2.5, 0, 0))).r, 0.75)
	pond.surface.hide()
	check_near(await pond.seen_at(), Color.WHITE, 0.01)


func test_its_fog_is_knee_deep_is_parted_and_closes_again() -> void:
	var pond := Pond.new(self, {"kind": FluidSurface3D.KIND_FOG, "fog_density": 9.0, "fog_turbulence": 0.0})
	pond.environment.background_color = Color.WHITE
	pond.add_block(AABB(Vector3(1, 0, 1), Vector3(1, 0.75, 1)), Color.WHITE)
	var spot := Vector3(-0.5, 0, -1)
	check_less((await pond.seen_at(spot)).g, 0.6)
	check_near((await pond.seen_at(Vector3(1.5, 0, 1.5))).g, 1.0, 0.01)
	await _wade(pond)
	check_greater((await pond.seen_at(spot)).g, 0.8)
	pond.surface.fog_recovery = 30.0
	pond.surface.advance(0.2)
	check_less((await pond.seen_at(spot)).g, 0.6)
	pond.surface.fog_recovery = 0.0
	var blast := pond.add_shaped(
		FluidForce3D.new(), AABB(Vector3(-2, -1, -2), Vector3(3, 2, 2)), {"collision_mask": 2}
	)
	pond.surface.advance(0.5)
	check_less((await pond.seen_at(spot)).g, 0.6)
	blast.collision_mask = 1
	pond.surface.advance(0.8)
	check_greater((await pond.seen_at(spot)).g, 0.75)


func _probe() -> ShaderMaterial:
	return Rig.configure(ShaderMaterial.new(), {"shader": Rig.configure(Shader.new(), {"code": PROBE})})


func _wade(pond: Pond) -> void:
	var legs := pond.add_shaped(
		FluidObstacle3D.new(), AABB(Vector3(-1.7, -0.5, -1.2), Vector3(0.4, 1, 0.4))
	)
	for _frame: int in 20:
		await frames(1)
		legs.position.x += 0.08
	legs.free()
