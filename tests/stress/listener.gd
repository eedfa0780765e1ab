extends Logger
## Hands the text of every error and warning to a call. Godot has loggers from 4.5.

var heard: Callable


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		heard.call(rationale if rationale else code)
