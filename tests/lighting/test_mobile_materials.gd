extends "res://lighting/test_materials.gd"
## The tests of the models themselves under Mobile, whose shaders a software GPU is slow to compile.
## launch: --rendering-method mobile


func test_each_model_follows_its_formula_at_known_angles() -> void:
	await super()


func test_metallic_roughness_matches_the_standard_material() -> void:
	await super()


func test_the_two_pbr_models_agree_on_equivalent_inputs() -> void:
	await super()
