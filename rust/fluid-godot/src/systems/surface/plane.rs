//! Where a surface lies in the world, and which part of it is simulated.

use fluid_sim::particles::{Bounds, Pose};
use fluid_sim::space::{Placed, Shape};
use fluid_sim::surface::{Layout, MAX_RESOLUTION, SCROLL_STEP};
use glam::{IVec2, Mat3, Mat4, Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;

use super::FluidSurface3D;
use crate::base::convert::{mat4, vec2, vec3};
use crate::base::lines_3d::edges;

/// A surface's plane in one frame.
#[derive(Clone, Copy, PartialEq)]
pub struct Plane {
    /// From its metres to the world. It keeps lengths, and mirrors nothing.
    pub placed: Mat4,
    pub size: Vec2,
    /// The current along its axes.
    pub current: Vec2,
}

/// The part of it that is simulated.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    pub layout: Layout,
    /// Of what is shown, in metres.
    pub size: Vec2,
    /// The middle of the grid, in the plane's metres and in the world.
    pub middle: Vec2,
    pub anchor: Vec3,
    /// From the world.
    pub to_grid: Mat4,
}

pub fn level(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

impl Plane {
    pub fn up(&self) -> Vec3 {
        self.placed.y_axis.truncate()
    }

    /// A global point in its metres.
    pub fn own(&self, point: Vec3) -> Vec3 {
        Mat3::from_mat4(self.placed).transpose() * (point - self.placed.w_axis.truncate())
    }

    /// Whether a point in its metres lies over or under it.
    pub fn covers(&self, own: Vec3) -> bool {
        own.xz().abs().cmple(0.5 * self.size).all()
    }

    /// In the world, from `low` to `high` metres above it.
    pub fn bounds(&self, [low, high]: [f32; 2]) -> Bounds {
        Bounds { min: level(-0.5 * self.size).with_y(low), max: level(0.5 * self.size).with_y(high) }
            .placed(self.placed)
    }

    /// As a thin box.
    pub fn shape(&self) -> Placed {
        Placed { shape: Shape::cuboid(level(self.size).with_y(1e-3)), transform: self.placed }
    }
}

impl FluidSurface3D {
    /// `None` outside the tree, and while it is scaled to nothing.
    pub(super) fn plane(&self) -> Option<Plane> {
        let mut node = Some(self.to_gd().upcast::<Node3D>()).filter(|it| it.is_inside_tree())?;
        let placed = mat4(node.get_global_transform_interpolated());
        if !placed.is_finite() {
            let message = "is not finite. Check what sets the position and scale.";
            self.diagnostics.report(&node, "transform", "not finite", message);
            return None;
        }
        // A mirror does not turn water upside down.
        let is_flipped = placed.determinant() < 0.0 && placed.y_axis.y < 0.0;
        let axes = Mat3::from_mat4(placed)
            * Mat3::from_diagonal(Vec3::ONE.with_y(if is_flipped { -1.0 } else { 1.0 }));
        let pose = Pose::new(placed.w_axis.truncate(), axes);
        let size = vec2(self.size) * Vec2::new(placed.x_axis.length(), placed.z_axis.length());
        let current = vec2(self.current) * Vec2::new(pose.handedness(), 1.0);
        let plane =
            Plane { placed: Mat4::from_rotation_translation(pose.rotation, pose.position), size, current };
        (size.min_element() >= 5e-3 && size.max_element() < 1e7).then_some(plane)
    }

    /// Moves the grid towards where it should be, in whole steps from the `last` anchor. Also returns those, in cells.
    pub(super) fn window(&self, plane: &Plane, last: Option<Vec3>, may_scroll: bool) -> (Window, IVec2) {
        let path = Some(&self.follow_path).filter(|it| !it.is_empty());
        let followed = path.and_then(|it| self.diagnostics.find::<Node3D>(&self.base(), "follow_path", it));
        let size = path.map_or(plane.size, |_| plane.size.min(Vec2::splat(self.follow_size as f32)));
        let resolution = (self.resolution as f32 * crate::runtime::quality()).round() as u32;
        let layout = Layout::new(size, resolution.clamp(16, MAX_RESOLUTION));
        let (last, room) = (last.map(|it| plane.own(it).xz()), 0.5 * (plane.size - size));
        let goal = followed
            .filter(|it| it.is_inside_tree())
            .map(|it| plane.own(vec3(it.get_global_position())).xz());
        let goal = goal.filter(|it| it.is_finite()).or(last).unwrap_or_default().clamp(-room, room);
        let (start, step) = (last.unwrap_or(goal), SCROLL_STEP * layout.cell);
        let steps = ((goal - start) / step).round() * f32::from(may_scroll);
        let middle = start + steps * step;
        // Rounding must not move a grid that rests, or its banks would be found again in every frame.
        let kept = self.running.window.filter(|it| {
            steps == Vec2::ZERO && last.is_some() && self.running.plane == Some(*plane) && it.layout == layout
        });
        let anchor = plane.placed.transform_point3(level(middle));
        let to_grid = layout.to_grid()
            * Mat4::from_mat3(Mat3::from_mat4(plane.placed).transpose())
            * Mat4::from_translation(-anchor);
        let window =
            kept.map_or(Window { layout, size, middle, anchor, to_grid }, |it| Window { size, ..it });
        (window, (steps * SCROLL_STEP).clamp(Vec2::splat(-4096.0), Vec2::splat(4096.0)).as_ivec2())
    }

    /// How high above the plane it reaches.
    pub(super) fn thickness(&self) -> f32 {
        if self.kind == Self::KIND_FOG { self.fog_height as f32 } else { 0.0 }
    }

    /// Its edges in the world.
    pub fn outline(&self) -> Vec<[Vector3; 2]> {
        let Some(plane) = self.plane() else { return Vec::new() };
        let (placed, size) =
            (crate::base::convert::transform3d(plane.placed), Vector3::new(plane.size.x, 0.0, plane.size.y));
        edges(Aabb::new(-0.5 * size, size + Vector3::UP * self.thickness()))
            .map(|line| line.map(|end| placed * end))
            .collect()
    }
}
