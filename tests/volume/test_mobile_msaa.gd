extends "res://volume/test_drawing.gd"
## Mobile resolves its depth in a mode that the software driver does not list,
## so the validation layer would object.
## launch: --rendering-method mobile
## validation: off


func test_opaque_things_cut_it_at_their_depth_with_msaa() -> void:
	await check_edges([{"msaa_3d": Viewport.MSAA_4X}])
