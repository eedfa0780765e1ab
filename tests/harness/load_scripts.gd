extends SceneTree
## Compiles the scripts that are named after "--" on the command line. Their errors go to the log.


func _initialize() -> void:
	for path: String in OS.get_cmdline_user_args():
		load("res://" + path)
	quit()
