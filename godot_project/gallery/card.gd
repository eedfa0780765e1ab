extends Button
## One example in the gallery: its picture, its title and a line about it.

const Entries := preload("res://gallery/entries.gd")

## The height of the title and of the line, which may wrap once.
const TEXT_HEIGHT: float = 74.0
## The width of the frame that lights up around the picture.
const FRAME: float = 3.0


## Takes a row of [constant Entries.ALL].
func show_entry(entry: Array) -> void:
	($Title as Label).text = entry[1]
	($Line as Label).text = entry[2]
	tooltip_text = entry[0]
	var picture: String = Entries.picture_of(entry[0])
	if ResourceLoader.exists(picture):
		($Picture as TextureRect).texture = load(picture)


## Takes this width, and the height that shows its picture at 16:9.
func fit(width: float) -> void:
	size = Vector2(width, roundf((width - 2.0 * FRAME) * 9.0 / 16.0) + FRAME + TEXT_HEIGHT)
