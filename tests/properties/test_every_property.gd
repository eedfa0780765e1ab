extends FluidTest
## Changes each property in a scene where it applies, and looks for the change that the manual describes.
##
## A row is [property, scene, before, after, measure, least change, other settings of that node]. The scene
## is a method of Trial, and the measure is an expression on it. A positive least change asks for a rise of
## at least that share of the larger result, and a negative one for such a fall.
## timeout: 300

const Rows := preload("res://properties/rows.gd")


func test_each_property_of_the_controller_has_its_effect() -> void:
	# Off 1, so that ignoring it shows.
	Engine.time_scale = 0.8
	await _run("controller", Rows.controller())


func test_each_property_of_the_brush_has_its_effect() -> void:
	await _run("brush", Rows.brush())


func test_each_property_of_the_effect_has_its_effect() -> void:
	await _run("effect", Rows.effect())


func test_no_property_lacks_a_row() -> void:
	var tables := Rows.tables()
	for type: String in tables:
		var covered: Array = tables[type].map(func(row: Array) -> String: return row[0])
		for property: Dictionary in Members.properties()[type]:
			var subject := "%s.%s" % [type, property.name]
			check(property.name in covered or subject in Rows.ELSEWHERE, subject + " has a row")


func test_what_is_left_to_another_test_has_that_test() -> void:
	for subject: String in Rows.ELSEWHERE:
		var place: PackedStringArray = Rows.ELSEWHERE[subject].split("::")
		check("func %s(" % place[1] in FileAccess.get_file_as_string("res://" + place[0]), subject)


func _run(node: String, rows: Array) -> void:
	var trials: Array[Trial] = []
	var stage := Node.new()
	for row: Array in rows:
		for value: Variant in [row[2], row[3]]:
			var trial := Trial.new(stage, row[1])
			Rig.configure(trial.get(node), row[6] if row.size() > 6 else {})
			Rig.configure(trial.get(node), {row[0]: value})
			trials.append(trial)
	add_child(stage)
	for frame: int in Trial.FRAMES:
		for trial: Trial in trials:
			trial.animate.call(frame)
		await frames(1)
		if frame == 0 and node == "controller":
			for trial: Trial in trials:
				trial.first = trial.ink()
				trial.first_flow = trial.flow()
	for index: int in rows.size():
		var row: Array = rows[index]
		var measure := Expression.new()
		measure.parse(row[4])
		var before := float(measure.execute([], trials[2 * index]))
		var after := float(measure.execute([], trials[2 * index + 1]))
		var change := (after - before) / maxf(maxf(absf(before), absf(after)), 1e-3)
		var finding := (
			"%s from %s to %s takes %s from %.4f to %.4f" % [row[0], row[2], row[3], row[4], before, after]
		)
		check_greater(change * signf(row[5]), absf(row[5]), finding)
