@tool
extends FluidTest
## The editor looks at obstacles and sensors in every frame, which must leave nothing behind.
## launch: --editor --headless


func test_unfinished_nodes_are_quiet_and_keep_no_connection() -> void:
	var body := StaticBody2D.new()
	add_child(body)
	for node: Node2D in [FluidObstacleNode.new(), FluidSensorNode.new()]:
		node.add_child(CollisionShape2D.new())
		body.add_child(node)
		await frames(2)
		node.source_path = ^".."
		await frames(2)
	var listeners := body.get_signal_connection_list(&"child_order_changed").map(
		func(connection: Dictionary) -> String: return connection.callable.get_object().get_class()
	)
	check("FluidSignalListener" not in listeners, str(listeners))
