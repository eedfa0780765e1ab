extends FluidTest
## The add-on's includes leave every name without its prefix to the user.

const ADDON := "res://addons/fluid_fx"
## Their uniforms are the ready materials' parameters, which saved materials name.
const PARAMETERS := "res://addons/fluid_fx/materials/"
const TYPES := "void|bool|u?int|float|[biu]?vec[234]|mat[234]|sampler\\w+"
const KEYWORDS := "const|uniform|instance|varying|flat|struct|in|(in)?out|if|else|for|while|return|true|false"
const HINTS := "source_color|(hint|filter|repeat)_\\w+"
## Comments, paths, the inspector's groups, the words of directives, and the stages that Godot calls.
const UNNAMED := '//.*|/\\*[\\s\\S]*?\\*/|".*"|group_uniforms.*|#\\w+|void (vertex|fragment|light)\\('
## A struct's members are reached only through the struct.
const MEMBERS := "(?<=\\{)(\\s*\\w+ \\w+;)+\\s*\\};"
const SURFACE := """
shader_type spatial;
render_mode unshaded;
#include "res://addons/fluid_fx/shaders/fluid_surface.gdshaderinc"
%s
void fragment() {
	vec3 painted = vec3(0.0);
	vec3 glowing = vec3(0.0);
	fluid_surface(UV, painted, glowing);
	ALBEDO = painted;
}
"""


func test_every_name_in_an_include_has_the_prefix() -> void:
	var includes := _includes(ADDON)
	var parameters := _parameters()
	check_greater(includes.size(), 10, "the includes are found")
	for path: String in includes:
		var unprefixed := _names(path).filter(func(word: String) -> bool: return _stem(word) == word)
		if path.begins_with(PARAMETERS):
			unprefixed = unprefixed.filter(func(word: String) -> bool: return word not in parameters)
		check_eq(unprefixed, [], path)


func test_each_include_compiles_after_uniforms_named_as_its_own_values() -> void:
	for path: String in _includes(ADDON.path_join("shaders")):
		var head := "shader_type spatial;\n"
		var include := '#include "%s"\n' % path
		if "FLUID_UNIFORM vec4 fluid_light_form" in FileAccess.get_file_as_string(path):
			head = "shader_type canvas_item;\n#define FLUID_LIT\n"
			include = '#include "%s/shaders/fluid_ink.gdshaderinc"\n' % ADDON
		var shader := Shader.new()
		shader.code = head + _uniforms() + include
		check(shader.get_shader_uniform_list().size() > 50, path)


func test_ink_is_drawn_before_uniforms_named_as_the_includes_values() -> void:
	var camera := Camera3D.new()
	camera.position.z = 1.0
	add_child(camera)
	var quad := MeshInstance3D.new()
	quad.mesh = QuadMesh.new()
	var shader: Shader = Rig.configure(Shader.new(), {"code": SURFACE % _uniforms()})
	quad.material_override = Rig.configure(ShaderMaterial.new(), {"shader": shader})
	add_child(quad)
	var rig := Rig.new(self, {"texture_size": Vector2i(32, 32), "visible": false})
	rig.controller.field_materials = [quad.material_override]
	rig.controller.splat(Rig.MIDDLE, 14.0, Color.RED, Vector2.ZERO)
	await frames(2)
	check_greater((await screenshot()).get_pixel(160, 120).r, 0.5, "the ink's red")


func _includes(folder: String) -> Array[String]:
	var found: Array[String] = []
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gdshaderinc"):
			found.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		found.append_array(_includes(folder.path_join(inner)))
	return found


## Every word of an include that is not Godot's.
func _names(path: String) -> Array[String]:
	var code := RegEx.create_from_string(UNNAMED).sub(FileAccess.get_file_as_string(path), "", true)
	code = RegEx.create_from_string(MEMBERS).sub(code, "", true)
	# Godot's functions and its words in capitals are those that the file does not declare.
	var words := _matches("(?<![\\w.])([a-z_]\\w*)\\b(?!\\()", code)
	words.append_array(_matches("\\b(?:%s|Fluid\\w+|struct)\\s+(\\w+)" % TYPES, code))
	for macro: String in _matches("#define (\\w+(\\(.*?\\))?)", FileAccess.get_file_as_string(path)):
		words.append_array(_matches("(\\w+)", macro))
	var language := RegEx.create_from_string("^(%s|%s|%s)$" % [TYPES, KEYWORDS, HINTS])
	return words.filter(func(word: String) -> bool: return not language.search(word))


func _matches(pattern: String, text: String) -> Array[String]:
	var found: Array[String] = []
	for result: RegExMatch in RegEx.create_from_string(pattern).search_all(text):
		found.append(result.get_string(1))
	return found


func _stem(word: String) -> String:
	return word.trim_prefix("fluid_").trim_prefix("FLUID_").trim_prefix("Fluid")


func _parameters() -> Array:
	var names := ["APPLY_ALPHA", "APPLY_MAPS", "APPLY_MODEL", "MAPPED_COLOR", "texel"]
	for model: String in ["blinn_phong", "metallic_roughness", "specular_glossiness"]:
		var shader: Shader = load(PARAMETERS + model + "_cutout.gdshader")
		names += shader.get_shader_uniform_list().map(func(it: Dictionary) -> String: return it.name)
	return names


## A uniform for each of the includes' names, as it would be without the prefix.
func _uniforms() -> String:
	var lines: Dictionary[String, bool] = {}
	for path: String in _includes(ADDON.path_join("shaders")):
		for word: String in _names(path):
			var stem := _stem(word).trim_suffix("_")
			if stem == stem.to_lower() and stem not in ["vertex", "light", "source_color"]:
				lines["uniform float %s;\n" % stem] = true
	return "".join(lines.keys())
