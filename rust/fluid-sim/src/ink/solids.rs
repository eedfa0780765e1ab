//! Sends a simulation's obstacles to the GPU, leaving out the terrain that is there already.

use fluid_shaders::ink::shared::KEPT_TERRAIN;
use glam::Vec4;

use crate::ink::bins::Bins;
use crate::ink::segments::Sheet;
use crate::ink::{Area, Form, ObstacleInput};

/// What the plane of solids holds.
#[derive(Default)]
pub(crate) struct Solids {
    /// With the area that it was placed for.
    terrain: Option<(Vec<ObstacleInput>, Area)>,
    has_terrain: bool,
    has_others: bool,
    /// The other obstacles of the last frame, while tiles are skipped.
    others: Vec<ObstacleInput>,
}

/// What a frame has to do about its obstacles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placing {
    /// Whether any is in the area.
    pub has_solids: bool,
    /// The arguments of `place_solids`, if it has to run.
    pub arguments: Option<[u32; 2]>,
    /// Whether the multigrid's gates may have changed anywhere.
    pub changes_all: bool,
}

impl Solids {
    /// Whether the last frame had any.
    pub fn exist(&self) -> bool {
        self.has_terrain || self.has_others
    }

    /// The frame lasts `delta` seconds.
    pub fn write(
        &mut self,
        sheet: &mut Sheet,
        bins: &mut Bins,
        obstacles: &[ObstacleInput],
        delta: f32,
    ) -> Placing {
        let (area, had_solids) = (sheet.area, self.exist());
        if obstacles.is_empty() && !had_solids {
            self.terrain = None;
            return Placing::default();
        }
        let mut table_of = |is_terrain: bool| {
            bins.reset(area.extent());
            let chosen = obstacles.iter().filter(|it| it.is_resting_terrain() == is_terrain);
            chosen.for_each(|obstacle| _ = obstacle.write(sheet, bins, delta, 0));
            bins.write(sheet.frame)
        };
        let terrain = obstacles.iter().filter(|it| it.is_resting_terrain());
        let is_kept =
            self.terrain.as_ref().is_some_and(|(known, at)| *at == area && terrain.clone().eq(known));
        let had_terrain = self.has_terrain;
        let terrain_table = if is_kept { KEPT_TERRAIN * u32::from(had_terrain) } else { table_of(true) };
        if !is_kept {
            (self.terrain, self.has_terrain) = (Some((terrain.cloned().collect(), area)), terrain_table != 0);
        }
        let others_table = table_of(false);
        let had_others = std::mem::replace(&mut self.has_others, others_table != 0);
        let has_solids = self.exist();
        let is_current = is_kept && !had_others && !self.has_others;
        Placing {
            has_solids,
            arguments: (has_solids && !is_current).then_some([others_table, terrain_table]),
            changes_all: has_solids != had_solids || (!is_kept && (had_terrain || self.has_terrain)),
        }
    }

    /// Adds the boxes of the obstacles that have come, gone or changed since the last call, in area units.
    pub fn note_changes(&mut self, obstacles: &[ObstacleInput], area: Area, boxes: &mut Vec<Vec4>) {
        let now: Vec<_> = obstacles.iter().filter(|it| !it.is_resting_terrain()).cloned().collect();
        let before = std::mem::replace(&mut self.others, now);
        // The lists keep their order, so an obstacle is mostly found at the same distance from one of their ends.
        let mut add_missing = |these: &[ObstacleInput], those: &[ObstacleInput]| {
            for (index, it) in these.iter().enumerate() {
                let twins = [index, (index + those.len()).wrapping_sub(these.len())];
                let is_still =
                    it.before == it.outline.transform && !matches!(it.outline.form, Form::Picture(..));
                if !(is_still && twins.iter().any(|twin| those.get(*twin) == Some(it))) {
                    boxes.push(it.outline.corners(area, 0.0).into());
                }
            }
        };
        add_missing(&self.others, &before);
        add_missing(&before, &self.others);
    }
}
