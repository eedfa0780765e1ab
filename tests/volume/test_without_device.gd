extends FluidTest
## Where volumes cannot run, the game goes on.
## The warning comes once in a process, so these arguments keep the suite from those that may give it too.
## launch: --rendering-method gl_compatibility --resolution 320x240
## launch: --headless


func test_it_says_so_once_and_a_burst_still_ends() -> void:
	if DisplayServer.get_name() != "headless":
		expect_message("FluidVolume3D needs the Forward+ or Mobile renderer")
	Room.new(self)
	var room := Room.new(self)
	var emitter := room.add_emitter({"duration": 0.03})
	room.volume.advance(0.1)
	check(room.volume.get_density_texture() != null)
	await frames(5)
	check(room.volume.is_sleeping() and not emitter.emitting)
