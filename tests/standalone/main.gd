extends Node2D
## The whole game of the project that holds the add-on and nothing else.


func _ready() -> void:
	var pool: FluidPool = get_node_or_null(^"/root/FluidBufferPool")
	var prewarmed: int = pool.get_stats().free if pool else 0
	for _frame: int in 4:
		await RenderingServer.frame_post_draw
	var shown: Color = get_viewport().get_texture().get_image().get_pixel(100, 80)
	print("ink on screen" if shown.r > 0.9 and shown.g < 0.1 else "no ink, but %s" % shown)
	if pool:
		var stats: Dictionary = pool.get_stats()
		print("sets: %d prewarmed, %d created, %d in use" % [prewarmed, stats.created, stats.in_use])
	get_tree().quit()
