class_name Legend
extends GridContainer
## Lists the spells with their keys, and lights up the one that is cast.

const ENTRY: PackedScene = preload("res://stage/legend_entry.tscn")
const LIT: Color = Color(1.6, 1.4, 1.0)
const FADE_TIME: float = 0.8

var _entries: Dictionary[Spell, Control] = {}


## Fills the legend with [param player]'s spells.
func follow(player: Player) -> void:
	for spell: Spell in player.spells:
		var entry: Control = ENTRY.instantiate()
		entry.get_node(^"Key").text = OS.get_keycode_string(spell.key)
		entry.get_node(^"Title").text = spell.resource_name
		add_child(entry)
		_entries[spell] = entry
	player.spell_cast.connect(_light_up.unbind(1))


func _light_up(spell: Spell) -> void:
	create_tween().tween_property(_entries[spell], ^"modulate", Color.WHITE, FADE_TIME).from(LIT)
