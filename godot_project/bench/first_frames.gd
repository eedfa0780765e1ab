extends Node
## Measures the longest frame while each system starts, in milliseconds.
##
## Run it without --fixed-fps, under which a frame waits for its shaders, and with the driver's cache
## empty. With the user argument --warm-up it first asks the pool for all shaders, as a loading screen would.

const Level := preload("res://bench/level.gd")
const Liquid := preload("res://bench/liquid_load.gd")
## How long each system is watched after its shaders are ready.
const FRAMES: int = 60


func _ready() -> void:
	await get_tree().process_frame
	await get_tree().process_frame
	print("The first frames were drawn after %d ms." % Time.get_ticks_msec())
	await _watch("start", Node.new())
	if "--warm-up" in OS.get_cmdline_user_args():
		FluidBufferPool.warm_up()
		await _watch("warm-up", Node.new())
	await _watch("one flame", Level.new())
	var torches: Level = Level.new()
	torches.count = 16
	await _watch("16 flames", torches)

	# The engine compiles its own 3D shaders for this, which is not the add-on's share.
	var scene: Liquid = Liquid.new(10_000, Vector2i(768, 512))
	scene.remove_child(scene.liquid)
	await _watch("a 3D scene alone", scene)
	scene.liquid.environment_mode = FluidRenderer3D.ENVIRONMENT_NONE
	await _watch("liquid", scene.liquid, scene)
	scene.liquid.environment_mode = FluidRenderer3D.ENVIRONMENT_SCENE
	await _watch("its reflected sky", Node.new())
	var particles: VfxParticleSystem3D = VfxParticleSystem3D.new()
	particles.add_child(VfxParticleEmitter3D.new())
	await _watch("particles", particles, scene)
	get_tree().quit()


func _watch(title: String, node: Node, parent: Node = self) -> void:
	var started: int = Time.get_ticks_usec()
	var before: int = started
	var ready_at: int = started
	var longest: int = 0
	var left: int = FRAMES
	parent.add_child(node)
	while left > 0:
		await get_tree().process_frame
		var now: int = Time.get_ticks_usec()
		longest = maxi(longest, now - before)
		before = now
		left -= 1
		if FluidBufferPool.is_warming_up():
			ready_at = now
			left = FRAMES
	print("%-18s longest frame %7.1f, ready after %7.1f" % [title, longest / 1e3, (ready_at - started) / 1e3])
