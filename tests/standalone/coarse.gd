extends RefCounted
## Makes the sample's scenes light enough for the software GPU.

## Each area keeps its size, at this share of its resolution.
const RESOLUTION: float = 0.25


static func apply(node: Node) -> void:
	if node is Light3D:
		RenderingServer.directional_shadow_atlas_set_size(256, true)
		node.get_viewport().positional_shadow_atlas_size = 256
	if node is FluidSimulationController:
		if node.sim_area_size == Vector2.ZERO:
			node.sim_area_size = Vector2(node.texture_size)
		node.texture_size = Vector2i(node.texture_size * RESOLUTION).maxi(32)
	if node is FluidLiquid2D or node is FluidLiquid3D:
		node.cell_size *= 3.0
	if node is FluidSurface3D:
		node.resolution = 32
	if node is FluidSurface3D or node is FluidVolume3D:
		node.preprocess = minf(node.preprocess, 0.2)
	if node is FluidVolume3D:
		node.resolution = 16
	# Godot leaks the textures of its atlas of probes.
	if node is ReflectionProbe:
		node.hide()
