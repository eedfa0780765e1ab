class_name Spell
extends Resource
## Ties an effect scene to a key. Its [member Resource.resource_name] is its title in the legend.

## Where the effect's origin goes.
enum Place {
	GROUND,  ## At the caster's feet, where it stays.
	CASTER,  ## On the caster, as a child.
	TARGET,  ## On the nearest node of the group "targets", as a child.
}

## The key, by its place on a US keyboard.
@export var key: Key = KEY_NONE
## The effect. It faces right and frees itself.
@export var effect: PackedScene
## The animation of the player's Pose node. No other spell starts until it ends.
@export var pose: StringName = &"point"
## Where the effect appears.
@export var place: Place = Place.GROUND
