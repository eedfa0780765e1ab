## What the gallery lists. `tour/thumbnails.tscn` renders the pictures.

## Each row is a scene, a title and one line about it.
const ALL: Array[Array] = [
	["res://painting/painting.tscn", "Painting", "A bare canvas for the mouse or your fingers"],
	["res://game_scene.tscn", "Sample game", "A fox with eleven spells"],
	["res://examples/dungeon/dungeon.tscn", "Dungeon", "Pixel-art mist, and poison that stains and burns"],
	["res://examples/glade/glade.tscn", "Glade", "A walk through a pond, mist and rain"],
	["res://examples/presets/presets.tscn", "Presets", "Eleven looks, ready to apply"],
	["res://examples/campfire/campfire.tscn", "2D campfire", "Fuel that burns in turbulent air"],
	["res://examples/explosion/explosion.tscn", "2D explosion", "A fireball that billows and leaves soot"],
	["res://examples/fog/fog.tscn", "Fog", "A level's fog, which anything can part"],
	["res://examples/blood/blood.tscn", "Blood", "Splashes that stay until they are mopped up"],
	["res://examples/pixel_fire/pixel_fire.tscn", "Pixel fire", "Palettes, dithering and toon outlines"],
	["res://examples/heat/heat.tscn", "Heat and weight", "Fire that rises, and heavy gas that pools"],
	["res://examples/water_2d/pouring.tscn", "Pouring", "Two colours of 2D liquid splash and mix"],
	["res://examples/water_2d/sluice.tscn", "Sluice", "A puzzle: flood the lock and float the boat"],
	["res://examples/water_2d/kinds.tscn", "2D liquids", "Water, honey, slime, blood, lava and pixels"],
	["res://examples/water_3d/harbour.tscn", "Harbour", "A boat floats, and a glass is poured"],
	["res://examples/water_3d/cave.tscn", "Cave", "Water under torches, shadows and fog"],
	["res://examples/water_3d/kinds_3d.tscn", "3D liquids", "Water, honey, slime, blood and lava"],
	["res://examples/smoke_3d/bonfire.tscn", "Bonfire", "A volume of fire that carries its embers"],
	["res://examples/smoke_3d/torch.tscn", "Torch", "A box that follows, and a flame that trails"],
	["res://examples/smoke_3d/grenade.tscn", "Smoke grenades", "Coloured smoke among walls and a walker"],
	["res://examples/smoke_3d/steam.tscn", "Steam", "A jet in the light of two lamps"],
	[
		"res://examples/smoke_3d/flamethrower.tscn",
		"Flamethrower",
		"Burning fuel, and a sensor that feels it"
	],
	["res://examples/smoke_3d/dry_ice.tscn", "Dry ice", "Heavy fog wells out of a pot"],
	["res://examples/ripples/pond.tscn", "Pond", "Ripples, wakes and crates that float"],
	["res://examples/ripples/river.tscn", "River", "A current carries mud and foam"],
	["res://examples/ripples/lake.tscn", "Lake", "Waves around a walker, on 4 km of water"],
	["res://examples/ripples/mist.tscn", "Ground fog", "Knee-deep mist that a walker parts"],
	["res://examples/particles_3d/sparks.tscn", "Sparks", "Particles that stretch, bounce and chip"],
	["res://examples/weather/shelter.tscn", "Shelter", "Rain and snow that stay outside"],
	["res://examples/weather/weather.tscn", "Weather", "Rain and snow under a flying camera"],
	[
		"res://examples/liquid/dam_break.tscn",
		"Dam break",
		"120,000 particles from a compute shader, as water"
	],
	["res://examples/liquid/pool.tscn", "Pool", "Water from a script, with the renderer's settings"],
	[
		"res://examples/particles_3d/campfire.tscn",
		"Campfire",
		"Smoke, flames and sparks from three 3D emitters"
	],
	["res://examples/particles_3d/fountain.tscn", "Fountain", "3D particles that each play a flipbook"],
	[
		"res://examples/particles_3d/explosion.tscn",
		"Explosion",
		"A fireball in a volume, with debris and sparks"
	],
	["res://examples/particles_3d/embers.tscn", "Embers", "A fluid fire's vortices carry 3D particles"],
	["res://examples/lit_ink/lit_ink.tscn", "Lit ink", "Smoke and wet paint under a lamp that you move"],
	["res://examples/lighting/lighting.tscn", "Lighting", "Four lighting models, and one of your own"],
	["res://examples/obstacles/obstacles.tscn", "Obstacles", "Ink flows around still and moving shapes"],
	["res://examples/sensors/sensors.tscn", "Sensors", "A game reads the ink's density, colour and flow"],
	["res://examples/haze/haze.tscn", "Heat haze", "A fire's heat bends the wall behind it"],
	["res://examples/grass/grass.tscn", "Grass", "A meadow's shader sways with the flow"],
	["res://examples/particles/particles.tscn", "2D particles", "Godot's own particles ride the flow"],
	["res://examples/surface_3d/surface_3d.tscn", "Ink in 3D", "Ink swirls on the water of a basin"],
	["res://examples/baking/baking.tscn", "Baking", "A live flame beside its flipbook"],
]


## Where the picture of the scene at [param path] is kept.
static func picture_of(path: String) -> String:
	var title: String = path.trim_prefix("res://").trim_prefix("examples/").get_basename()
	if title.get_base_dir() == title.get_file():
		title = title.get_file()
	return "res://gallery/pictures/%s.webp" % title.replace("/", "_")
