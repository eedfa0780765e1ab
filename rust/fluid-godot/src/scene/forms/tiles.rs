//! The collision of the part of a `TileMapLayer` that controllers cover, in chunks.
//!
//! Godot does not announce `set_cell()`, so the chunks in use take turns in being compared with the map. Where it is
//! quicker to compare the bytes of the whole map, they only do so after those have changed.

use std::collections::HashMap;
use std::rc::Rc;

use fluid_sim::ink::{Area, Edges, Form, Outline, Terrain};
use glam::{Affine2, IVec2, Vec2};
use godot::classes::tile_set::TileShape;
use godot::classes::{TileData, TileMapLayer, TileSet, TileSetAtlasSource};
use godot::prelude::*;

use super::shapes::corners;
use crate::base::convert::{vec2, vector2};
use crate::base::watch::Watch;

/// The tiles along a chunk's side.
const SIDE: i32 = 8;
/// A chunk is compared once in this many frames.
const TURNS: u64 = 8;
/// Comparing a chunk takes about as long as comparing the bytes of this many tiles does, twice as often.
const TILES_PER_COMPARISON: i64 = 320;
/// A region of more chunks than this is first cut to the map's used part, which Godot finds slowly after an edit.
const MANY_CHUNKS: i64 = 256;
/// The most chunks under one controller: 512 by 512 tiles.
const MAX_CHUNKS: i64 = 4096;
/// Tiles grow by this share of their size, so that rounding opens no seam between two.
const OVERLAP: f32 = 0.002;

pub const NO_COLLISION: &str =
    "leads to a TileMapLayer without collision. Give its TileSet a physics layer, and its walls polygons.";
pub const TOO_MANY: &str =
    "covers over 512 by 512 tiles of an obstacle, which is left out. Use a smaller area or larger tiles.";

/// A cell's source, place in the atlas, and alternative with its flips.
type Key = (i32, Vector2i, i32);

/// The collision of one kind of tile, around its centre.
#[derive(Default)]
struct Tile {
    /// Whether it fills a square cell, and so can be merged with its neighbours.
    full: bool,
    forms: Vec<Form>,
}

struct Chunk {
    /// Row by row.
    cells: Vec<Option<Key>>,
    /// In the layer's space.
    outlines: Vec<Outline>,
}

/// The forms of a rectangle of chunks, which a controller has asked for.
struct Region {
    /// Its first and last chunk.
    corners: (IVec2, IVec2),
    terrain: Option<Terrain>,
    used: u64,
}

pub struct Tiles {
    layer: Gd<TileMapLayer>,
    /// Of the tile set, or of the layer's settings.
    changes: Watch,
    kinds: HashMap<Key, Rc<Tile>>,
    chunks: HashMap<IVec2, Chunk>,
    /// How far the polygons met so far reach from their tiles' centres.
    reach: f32,
    frame: u64,
    regions: Vec<Region>,
    /// The map's bytes while those are compared, and the last frame in which chunks must be compared too.
    bytes: Option<(PackedByteArray, u64)>,
}

impl Tiles {
    pub fn new(layer: Gd<TileMapLayer>) -> Self {
        let changes = Watch::new(layer.clone().upcast(), "changed");
        Self {
            layer,
            changes,
            kinds: HashMap::new(),
            chunks: HashMap::new(),
            reach: 0.0,
            frame: 0,
            regions: Vec::new(),
            bytes: None,
        }
    }

    /// Forgets what the last frame did not use. Returns the layer unless it is switched off.
    pub fn begin_frame(&mut self, frame: u64) -> Result<Option<Gd<TileMapLayer>>, &'static str> {
        if self.changes.take() {
            self.kinds.clear();
            self.chunks.clear();
            self.regions.clear();
        }
        self.frame = frame;
        if self.regions.extract_if(.., |region| region.used + 1 < frame).count() > 0 {
            let is_in = |place: IVec2, (low, high): (IVec2, IVec2)| place.clamp(low, high) == place;
            self.chunks.retain(|place, _| self.regions.iter().any(|region| is_in(*place, region.corners)));
        }
        self.compare_chunks();
        self.layer.get_tile_set().filter(|set| set.get_physics_layers_count() > 0).ok_or(NO_COLLISION)?;
        Ok((self.layer.is_enabled() && self.layer.is_collision_enabled()).then(|| self.layer.clone()))
    }

    /// The forms near `area`, which is in the layer's space. It is the same object for as long as they are the same.
    pub fn within(&mut self, area: Area) -> Result<Option<Terrain>, &'static str> {
        let (low, high) = self.chunks_of(area)?;
        if let Some(region) = self.regions.iter_mut().find(|region| region.corners == (low, high)) {
            region.used = self.frame;
            return Ok(region.terrain.clone());
        }
        let mut outlines = Vec::new();
        for place in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            if !self.chunks.contains_key(&place) {
                let chunk = self.read(place, self.cells_of(place));
                self.chunks.insert(place, chunk);
            }
            outlines.extend_from_slice(&self.chunks[&place].outlines);
        }
        let terrain = Terrain::new(outlines);
        // An empty rectangle has its corners the wrong way round.
        let is_kept = low.cmple(high).all();
        self.regions.extend(is_kept.then(|| Region {
            corners: (low, high),
            terrain: terrain.clone(),
            used: self.frame,
        }));
        Ok(terrain)
    }

    /// Reads anew those of the chunks whose turn it is that have changed.
    fn compare_chunks(&mut self) {
        const HALF: u64 = TURNS / 2;
        if self.chunks.is_empty() {
            return;
        }
        if self.frame.is_multiple_of(HALF) {
            let size = self.layer.get_used_rect().size;
            let is_quicker =
                i64::from(size.x) * i64::from(size.y) < TILES_PER_COMPARISON * self.chunks.len() as i64;
            let bytes = is_quicker.then(|| self.layer.get_tile_map_data_as_array());
            let same = self
                .bytes
                .take()
                .filter(|(old, _)| Some(old.as_slice()) == bytes.as_ref().map(|new| new.as_slice()));
            self.bytes = same.or(bytes.map(|bytes| (bytes, self.frame + HALF - 1)));
        }
        let turns = match self.bytes {
            Some((_, until)) if self.frame > until => return,
            Some(_) => HALF,
            None => TURNS,
        };
        let has_turn =
            |place: &IVec2| (place.x + 3 * place.y).rem_euclid(turns as i32) as u64 == self.frame % turns;
        for place in self.chunks.keys().copied().filter(has_turn).collect::<Vec<_>>() {
            let cells = self.cells_of(place);
            if cells != self.chunks[&place].cells {
                let chunk = self.read(place, cells);
                self.chunks.insert(place, chunk);
                self.regions.clear();
            }
        }
    }

    /// The first and the last chunk of a region.
    fn chunks_of(&self, region: Area) -> Result<(IVec2, IVec2), &'static str> {
        let ivec2 = |cell: Vector2i| IVec2::new(cell.x, cell.y);
        let cells = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| {
            let point = region.origin - self.reach + corner * (region.size + 2.0 * self.reach);
            ivec2(self.layer.local_to_map(vector2(point.clamp(Vec2::splat(-1e8), Vec2::splat(1e8)))))
        });
        let chunk = |cell: IVec2| cell.div_euclid(IVec2::splat(SIDE));
        let mut low = chunk(cells.into_iter().fold(IVec2::MAX, IVec2::min) - 1);
        let mut high = chunk(cells.into_iter().fold(IVec2::MIN, IVec2::max) + 1);
        let count =
            |low: IVec2, high: IVec2| (high - low + 1).max(IVec2::ZERO).as_i64vec2().element_product();
        if count(low, high) > MANY_CHUNKS {
            let used = self.layer.get_used_rect();
            (low, high) = (low.max(chunk(ivec2(used.position))), high.min(chunk(ivec2(used.end()))));
        }
        if count(low, high) > MAX_CHUNKS { Err(TOO_MANY) } else { Ok((low, high)) }
    }

    /// A chunk's cells as the map has them now.
    fn cells_of(&self, place: IVec2) -> Vec<Option<Key>> {
        let key_at = |cell: Vector2i| {
            let source = self.layer.get_cell_source_id(cell);
            (source >= 0).then(|| {
                (source, self.layer.get_cell_atlas_coords(cell), self.layer.get_cell_alternative_tile(cell))
            })
        };
        (0..SIDE * SIDE).map(|index| key_at(cell_of(place, index))).collect()
    }

    fn read(&mut self, place: IVec2, cells: Vec<Option<Key>>) -> Chunk {
        let (layer, mut chunk) = (self.layer.clone(), Chunk { cells, outlines: Vec::new() });
        let Some(set) = layer.get_tile_set() else { return chunk };
        let centre = |index: i32| vec2(layer.map_to_local(cell_of(place, index)));
        let mut rows = [0_u32; SIDE as usize];
        for (index, key) in (0..).zip(&chunk.cells) {
            let Some(tile) = key.map(|key| self.kind(&set, key)) else { continue };
            rows[(index / SIDE) as usize] |= u32::from(tile.full) << (index % SIDE);
            let placed = |form: &Form| Outline {
                form: form.clone(),
                transform: Affine2::from_translation(centre(index)),
            };
            chunk.outlines.extend(tile.forms.iter().map(placed));
        }
        let size = vec2(set.get_tile_size().to_vector2());
        merge(rows, |first, count| {
            let middle = centre(first.y * SIDE + first.x) + 0.5 * (count - 1).as_vec2() * size;
            let form = Form::Rectangle((count.as_vec2() + OVERLAP) * size);
            chunk.outlines.push(Outline { form, transform: Affine2::from_translation(middle) });
        });
        chunk
    }

    fn kind(&mut self, set: &TileSet, key: Key) -> Rc<Tile> {
        let make = || {
            let polygons = polygons(set, key);
            self.reach =
                polygons.iter().flatten().fold(self.reach, |far, point| far.max(point.length().min(1e4)));
            Rc::new(Tile::new(set, &polygons))
        };
        self.kinds.entry(key).or_insert_with(make).clone()
    }
}

fn cell_of(chunk: IVec2, index: i32) -> Vector2i {
    Vector2i::new(chunk.x * SIDE + index % SIDE, chunk.y * SIDE + index / SIDE)
}

impl Tile {
    fn new(set: &TileSet, polygons: &[Vec<Vec2>]) -> Self {
        let half = 0.5 * vec2(set.get_tile_size().to_vector2());
        let is_cell = |polygon: &Vec<Vec2>| {
            let twice_area: f32 =
                polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum();
            polygon.iter().all(|point| point.abs().abs_diff_eq(half, 0.01))
                && twice_area.abs() > 7.9 * half.element_product()
        };
        let (cells, others): (Vec<_>, Vec<_>) = polygons
            .iter()
            .partition(|polygon| set.get_tile_shape() == TileShape::SQUARE && is_cell(polygon));
        let grown =
            |polygon: &Vec<Vec2>| polygon.iter().map(|point| *point * (1.0 + OVERLAP)).collect::<Vec<_>>();
        let forms =
            others.into_iter().filter_map(|polygon| Edges::around(&grown(polygon))).map(Form::Polygon);
        Self { full: !cells.is_empty(), forms: forms.collect() }
    }
}

/// A tile's polygons on every physics layer, flipped as the cell is.
fn polygons(set: &TileSet, (source, coords, alternative): Key) -> Vec<Vec<Vec2>> {
    let flags = [
        TileSetAtlasSource::TRANSFORM_FLIP_H,
        TileSetAtlasSource::TRANSFORM_FLIP_V,
        TileSetAtlasSource::TRANSFORM_TRANSPOSE,
    ];
    let [flip_h, flip_v, transposed] = flags.map(|flag| alternative & flag != 0);
    let plain = flags.iter().fold(alternative, |rest, flag| rest & !flag);
    let Some(data) = tile_data(set, (source, coords, plain)) else { return Vec::new() };
    let flip = Vec2::new(if flip_h { -1.0 } else { 1.0 }, if flip_v { -1.0 } else { 1.0 });
    let turn = |point: Vec2| flip * if transposed { Vec2::new(point.y, point.x) } else { point };
    (0..set.get_physics_layers_count())
        .flat_map(|layer| (0..data.get_collision_polygons_count(layer)).map(move |index| (layer, index)))
        .map(|(layer, index)| corners(&data.get_collision_polygon_points(layer, index)))
        .filter(|polygon| polygon.len() >= 3)
        .map(|polygon| polygon.into_iter().map(turn).collect())
        .collect()
}

/// `None` for a scene tile, and for one that the tile set no longer has.
fn tile_data(set: &TileSet, (source, coords, alternative): Key) -> Option<Gd<TileData>> {
    let atlas =
        set.has_source(source).then(|| set.get_source(source))??.try_cast::<TileSetAtlasSource>().ok()?;
    (atlas.has_tile(coords) && atlas.has_alternative_tile(coords, alternative))
        .then(|| atlas.get_tile_data(coords, alternative))?
}

/// Covers the set bits of `rows` with few rectangles, each given as its first cell and its size.
fn merge(mut rows: [u32; SIDE as usize], mut rectangle: impl FnMut(IVec2, IVec2)) {
    for y in 0..rows.len() {
        while rows[y] != 0 {
            let x = rows[y].trailing_zeros();
            let width = (rows[y] >> x).trailing_ones();
            let run = ((1 << width) - 1) << x;
            let height = rows[y..].iter().take_while(|row| *row & run == run).count();
            rows[y..y + height].iter_mut().for_each(|row| *row &= !run);
            rectangle(IVec2::new(x as i32, y as i32), IVec2::new(width as i32, height as i32));
        }
    }
}
