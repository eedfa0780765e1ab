//! `FluidBrushNode`: its exported settings.

mod emit;
mod footprint;
mod gizmo;
mod inspector;
mod lifecycle;
mod live;
mod pointer;
mod preview;
mod snapshot;
mod stamp;
mod steady;

use godot::classes::Texture2D;
use godot::prelude::*;

pub use self::snapshot::splat;
pub use self::stamp::is_unfiltered;
pub use self::steady::SteadyBrush;
use crate::base::properties::{Any, Choices, Each, FAR, LAYERS, MAX_COLOR, Switch, checked_class};
use crate::systems::ink::Membership;

// A splat takes these defaults too.
const BLEND: f64 = 0.35;
const VELOCITY_DISSIPATION: f64 = 0.995;
const DYE_DISSIPATION: f64 = 0.985;
const DYE_EVAPORATION: f64 = 0.12;
const DYE_DIFFUSION: f64 = 0.06;

checked_class! {
    /// Adds ink to the [FluidSimulationController]s within its [member reach], and stirs them as it moves.
    ///
    /// It emits while hidden too; [member emitting], [member duration] and [member Node.process_mode] stop it.
    /// Lengths without a unit are in shorter sides of the controller's area. Rates "per frame" are per 1/60 s
    /// at any frame rate.
    pub struct FluidBrushNode: Node2D {
        /// Whether it emits. Turning it on starts a new stroke, and [member duration] anew.
        #[export_group(name = "Basics")]
        #[export]
        emitting: bool = true => Any;
        /// The time after which [member emitting] turns off. 0 is without end.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        duration: f64 = 0.0 => 0.0..=1e9;
        /// Where it emits: under the mouse and each finger, at this node, or at [member emit_target_path].
        #[export(enum = (Mouse, NodeCenter, TargetNode))]
        emit_mode: i64 = Self::EMIT_MODE_MOUSE => Choices(3);
        /// When it emits: while the left button or a finger is down, all the time, or on [method emit_once].
        #[export(enum = (Click, Always, Signal))]
        emit_trigger: i64 = Self::EMIT_TRIGGER_ALWAYS => Choices(3);
        /// The node that the TargetNode mode follows, and that the NodeCapture shape copies.
        #[export(node_path = ("CanvasItem"))]
        emit_target_path: NodePath = NodePath::default() => Any;
        /// Which controllers it paints and stirs: its siblings, or its parent if it has none; or every one that it overlaps, in
        /// any scene of its canvas.
        #[export(enum = (Siblings, Layers))]
        reach: i64 = Self::REACH_SIBLINGS => Choices(2);
        /// With the Layers reach, it meets the controllers that have one of these in their
        /// [member FluidSimulationController.collision_layer].
        #[export(flags_2d_physics)]
        collision_mask: i64 = 1 => LAYERS;

        /// The stamp: a circle, an ellipse, [member brush_texture], all that a viewport shows laid over the whole
        /// area, or the look of the node at [member emit_target_path].
        #[export_group(name = "Shape")]
        #[export(enum = (Circle, Ellipse, Texture, GlobalTexture, NodeCapture))]
        brush_shape: i64 = Self::SHAPE_CIRCLE => Choices(5);
        /// The Texture shape's stamp. An Ellipse takes its proportions from it, and from this node's scale.
        #[export]
        brush_texture: Option<Gd<Texture2D>> = None => Any;

        /// The [SubViewport] whose picture is the stamp.
        #[export_group(name = "Global Texture")]
        #[export(node_path = ("SubViewport"))]
        global_texture_viewport_path: NodePath = NodePath::default() => Any;
        /// Stamps the viewport's hidden nodes too.
        #[export]
        global_texture_include_hidden: bool = false => Any;
        /// Lets what moves in the viewport pull the fluid along, as strongly as [member force_scale] says.
        #[export]
        global_texture_use_content_motion: bool = false => Any;

        /// Stamps the captured node and its children while they are hidden too.
        #[export_group(name = "Node Capture")]
        #[export]
        target_node_include_hidden: bool = false => Any;
        /// Cuts the capture as an ancestor's [member CanvasItem.clip_children] cuts the node on screen.
        #[export]
        target_node_respect_clip: bool = true => Any;

        /// The stamp's radius. For a texture it is half of the longer side.
        #[export_group(name = "Size and Rotation")]
        #[export(range = (0.0, 1.0, 0.001))]
        input_radius: f64 = 0.035 => 0.0..=4.0;
        /// The same in this node's pixels, so that it is as large in every area. 0 uses [member input_radius].
        #[export(range = (0.0, 256.0, 0.5, or_greater, suffix = "px"))]
        radius_pixels: f64 = 0.0 => 0.0..=FAR;
        /// Whether a texture is sized by [member input_radius] or keeps its own size in pixels.
        #[export(enum = (Radius, OriginalPixels))]
        brush_texture_size_mode: i64 = Self::SIZE_RADIUS => Choices(2);
        /// Multiplies a texture's own size.
        #[export(range = (0.01, 8.0, 0.01, or_greater))]
        brush_texture_pixel_scale: f64 = 1.0 => 0.0..=1000.0;
        /// Turns the stamp clockwise.
        #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, degrees))]
        brush_texture_rotation_degrees: f64 = 0.0 => -FAR..=FAR;
        /// Whose rotation and scale the stamp takes as well: nobody's, this node's, the one's at
        /// [member emit_target_path], or the one's at [member brush_rotation_node_path].
        #[export(enum = (Fixed, ThisNode, NodeCapture, RotationNode))]
        brush_rotation_source: i64 = Self::ROTATION_FIXED => Choices(4);
        /// The node that turns the stamp.
        #[export(node_path = ("CanvasItem"))]
        brush_rotation_node_path: NodePath = NodePath::default() => Any;
        /// Moves and turns a capture about the middle of what is drawn, instead of about the node's origin.
        #[export]
        pivot_follow_visual_center: bool = false => Any;
        /// Mirrors the stamp left to right.
        #[export]
        brush_flip_h: bool = false => Any;
        /// Mirrors the stamp top to bottom.
        #[export]
        brush_flip_v: bool = false => Any;

        /// What makes a part of the texture stamp: being opaque, bright, near [member mask_target_color], or colourful.
        #[export_group(name = "Mask")]
        #[export(enum = (Alpha, Luminance, ColorRange, Saturation))]
        brush_mask_source: i64 = Self::MASK_ALPHA => Choices(4);
        /// Stamps the other parts instead.
        #[export]
        mask_invert: bool = false => Any;
        /// Parts whose mask is weaker than this do not stamp.
        #[export(range = (0.0, 1.0, 0.01))]
        mask_threshold: f64 = 0.0 => 0.0..=1.0;
        /// How gently the mask sets in: 0 is a cut, 1 a long fade.
        #[export(range = (0.0, 1.0, 0.01))]
        mask_softness: f64 = 0.1 => 0.0..=1.0;
        /// The colour that ColorRange looks for.
        #[export(color_no_alpha)]
        mask_target_color: Color = Color::RED => Each(0.0..=MAX_COLOR);
        /// How far from [member mask_target_color], as a distance in RGB, a colour still stamps.
        #[export(range = (0.0, 1.0, 0.01))]
        mask_color_tolerance: f64 = 0.3 => 0.0..=2.0;

        /// Turn it off for an invisible brush that only pushes the fluid.
        #[export_group(name = "Colour and Stamp")]
        #[export]
        emit_dye: bool = true => Switch;
        /// Where the colour comes from: [member input_color], [member gradient_texture], or the stamp's own texture.
        #[export(enum = (Solid, Gradient, BrushTexture))]
        inject_color_mode: i64 = Self::COLOR_SOLID => Choices(3);
        /// The ink's colour. Its alpha multiplies the density, so a transparent colour erases; see
        /// [member inject_blend]. To only push the fluid, turn off [member emit_dye].
        #[export]
        input_color: Color = Color::from_rgb(0.8, 0.9, 1.0) => Each(0.0..=MAX_COLOR);
        /// The density at the stamp's centre. 1 is opaque; more is brighter and lasts longer. 0 erases.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        inject_strength: f64 = 1.0 => 0.0..=100.0;
        /// Fills the whole stamp at full strength, whatever its softness. A texture's colours become white.
        #[export]
        uniform_paint: bool = false => Any;
        /// What happens to the ink below: 0 replaces it, 1 adds to it until it burns to white. With an
        /// [member inject_strength] of 0 the brush is an eraser, and this is the share of the ink that a pass leaves.
        #[export(range = (0.0, 1.0, 0.01))]
        inject_blend: f64 = BLEND => 0.0..=1.0;
        /// The sharpness of the stamp's edge: 0.5 is an airbrush, 8 a pen. A texture or a capture keeps its own edge
        /// at 1.25; more makes its translucent parts denser, and less makes them fainter.
        #[export(range = (0.1, 10.0, 0.01, or_greater))]
        edge_hardness: f64 = 1.25 => 0.01..=1000.0;
        /// How far its colour seeps into the ink around the stamp. Where there is no ink, none appears.
        #[export(range = (0.0, 1.0, 0.01))]
        ink_edge_bleed: f64 = 0.0 => 0.0..=1.0;

        /// Whether the gradient runs from the stamp's centre outwards, or straight across it.
        #[export_group(name = "Gradient")]
        #[export(enum = (Radial, Linear))]
        gradient_mode: i64 = Self::GRADIENT_RADIAL => Choices(2);
        /// The colours, read from left to right, such as a [GradientTexture1D].
        #[export]
        gradient_texture: Option<Gd<Texture2D>> = None => Any;
        /// Turns a linear gradient clockwise. At 0 it runs from left to right.
        #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, degrees))]
        gradient_rotation_degrees: f64 = 0.0 => -FAR..=FAR;
        /// Whose rotation a linear gradient takes as well. See [member brush_rotation_source].
        #[export(enum = (Fixed, ThisNode, NodeCapture, RotationNode))]
        gradient_rotation_source: i64 = Self::ROTATION_FIXED => Choices(4);
        /// The node that turns the gradient.
        #[export(node_path = ("CanvasItem"))]
        gradient_rotation_node_path: NodePath = NodePath::default() => Any;

        /// How hard its movement pulls the fluid along. 0 paints without stirring.
        #[export_group(name = "Movement and Force")]
        #[export(range = (0.0, 300.0, 0.1, or_greater))]
        force_scale: f64 = 85.0 => 0.0..=100000.0;
        /// The force of movement at which the two spreads below are full. At the default [member force_scale], 0.25
        /// is one area a second. 0 takes [member spray_force_limit].
        #[export(range = (0.0, 2.0, 0.01, or_greater))]
        spread_force_reference: f64 = 0.0 => 0.0..=1000.0;
        /// How much a fast stroke scatters its ink to the sides. 0 is off.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        spread_force_to_advection_scale: f64 = 1.0 => 0.0..=100.0;
        /// How much a fast stroke blurs its ink, as an addition to [member dye_diffusion]. 0 is off.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        spread_force_to_diffusion_scale: f64 = 0.0 => 0.0..=100.0;

        /// Where the spray points: along this frame's movement, along [member spray_fixed_direction], at
        /// [member spray_target_path], or along the smoothed velocity.
        #[export_group(name = "Spray")]
        #[export(enum = (Motion, Fixed, ToTarget, Velocity))]
        spray_direction_mode: i64 = Self::SPRAY_MOTION => Choices(4);
        /// Whether the spray fans out or goes straight.
        #[export(enum = (Cone, Parallel))]
        spray_profile: i64 = Self::PROFILE_CONE => Choices(2);
        /// The Fixed direction. It is mirrored when this node is.
        #[export]
        spray_fixed_direction: Vector2 = Vector2::RIGHT => Each(-FAR..=FAR);
        /// The node that the spray points at.
        #[export(node_path = ("CanvasItem"))]
        spray_target_path: NodePath = NodePath::default() => Any;
        /// Half the cone's angle. 180 sprays all around.
        #[export(range = (0.0, 180.0, 0.1, degrees))]
        spray_spread_degrees: f64 = 85.0 => 0.0..=180.0;
        /// The spray's force: 0.02 is a drift and 0.25 a blast. 0 is off.
        #[export(range = (0.0, 1.0, 0.001, or_greater))]
        spray_force: f64 = 0.0 => 0.0..=1000.0;
        /// The most force of the spray and of the outflow.
        #[export(range = (0.0, 1.0, 0.001, or_greater))]
        spray_force_limit: f64 = 0.25 => 0.0..=1000.0;
        /// The force outwards from the stamp, which swells the ink like smoke from a vent. 0 is off.
        #[export(range = (0.0, 1.0, 0.001, or_greater))]
        spray_outflow_strength: f64 = 0.0 => 0.0..=1000.0;
        /// How much the brush's speed adds to the spray: at 1, one area a second doubles it.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        spray_velocity_scale: f64 = 0.0 => 0.0..=1000.0;
        /// Goes on spraying the same way after the brush has stopped moving.
        #[export]
        spray_keep_last_direction_when_idle: bool = true => Any;

        /// Joins each frame's stamp to the last in a smooth curve. Otherwise a fast stroke is a row of dots.
        #[export_group(name = "Continuous Strokes")]
        #[export]
        continuous_ink_mode: bool = true => Switch;
        /// The most steps in one frame's part of a stroke. Low values make curves angular and a texture's stamps
        /// separate. It only costs what the stroke needs.
        #[export(range = (1.0, 400.0, 1.0))]
        continuous_ink_quality: i64 = 150 => 1..=1000;
        /// Turns and scales the stamp gradually between frames, so that a swung blade leaves a full arc.
        #[export]
        interpolate_rotation: bool = false => Any;
        /// Turns the spray gradually between frames.
        #[export]
        spray_use_direction_sweep: bool = false => Any;

        /// What the flow that it makes is multiplied by per frame. 1 never slows down.
        #[export_group(name = "Physics and Decay")]
        #[export(range = (0.8, 1.0, 0.001, or_less))]
        velocity_dissipation: f64 = VELOCITY_DISSIPATION => 0.0..=1.0;
        /// What its ink is multiplied by per frame, wherever that ink flows. 1 never fades.
        #[export(range = (0.8, 1.0, 0.001, or_less))]
        dye_dissipation: f64 = DYE_DISSIPATION => 0.0..=1.0;
        /// The density that its ink loses per second. Thin edges go first, as when a drop dries.
        #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "/s"))]
        dye_evaporation: f64 = DYE_EVAPORATION => 0.0..=400.0;
        /// How fast its ink blurs. At 1 it dissolves like ink in water.
        #[export(range = (0.0, 1.0, 0.01, or_greater))]
        dye_diffusion: f64 = DYE_DIFFUSION => 0.0..=10.0;
        /// Warms the fluid under the stamp up to this, so that it rises and takes the colours of the controller's
        /// [member FluidSimulationController.heat_gradient]. 1 is a flame, negative values chill, and 0 is off.
        #[export(range = (-2.0, 2.0, 0.01, or_greater, or_less))]
        temperature: f64 = 0.0 => -100.0..=100.0;
        /// Fills the fluid under the stamp with fuel up to this. It is invisible, flows with the fluid, and burns where
        /// that is hotter than the controller's [member FluidSimulationController.ignition_temperature].
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        fuel: f64 = 0.0 => 0.0..=100.0;
        /// How far its ink, heat, fuel and spray dip at random, several times a second. 0 is steady.
        #[export(range = (0.0, 1.0, 0.01))]
        flicker: f64 = 0.0 => 0.0..=1.0;
    }

    state {
        pub(super) membership: Option<Membership>,
way: footprint::Way,
template: snapshot::KnownTemplate,
        emission: emit::Emission,
        live: live::Live,
    }

    api {
        /// Acts on its sibling controllers, or else on the one that is its parent.
        #[constant]
        const REACH_SIBLINGS: i64 = 0;
        /// Acts on every controller that it overlaps, on the layers of [member collision_mask].
        #[constant]
        const REACH_LAYERS: i64 = 1;
        /// Emits under the mouse and under each finger.
        #[constant]
        const EMIT_MODE_MOUSE: i64 = 0;
        /// Emits at this node.
        #[constant]
        pub const EMIT_MODE_NODE_CENTER: i64 = 1;
        /// Emits at [member emit_target_path].
        #[constant]
        const EMIT_MODE_TARGET_NODE: i64 = 2;
        /// Emits while the left button or a finger is down.
        #[constant]
        const EMIT_TRIGGER_CLICK: i64 = 0;
        /// Emits all the time, also at rest.
        #[constant]
        const EMIT_TRIGGER_ALWAYS: i64 = 1;
        /// Emits only on [method emit_once].
        #[constant]
        const EMIT_TRIGGER_SIGNAL: i64 = 2;
        /// A round stamp.
        #[constant]
        const SHAPE_CIRCLE: i64 = 0;
        /// An oval stamp.
        #[constant]
        const SHAPE_ELLIPSE: i64 = 1;
        /// [member brush_texture] is the stamp.
        #[constant]
        const SHAPE_TEXTURE: i64 = 2;
        /// A viewport's picture is laid over the whole area.
        #[constant]
        const SHAPE_GLOBAL_TEXTURE: i64 = 3;
        /// A node's look is the stamp.
        #[constant]
        const SHAPE_NODE_CAPTURE: i64 = 4;
        /// A texture is sized by [member input_radius].
        #[constant]
        const SIZE_RADIUS: i64 = 0;
        /// A texture keeps its size in pixels.
        #[constant]
        const SIZE_ORIGINAL_PIXELS: i64 = 1;
        /// No node adds a rotation.
        #[constant]
        const ROTATION_FIXED: i64 = 0;
        /// This node adds its rotation.
        #[constant]
        const ROTATION_THIS_NODE: i64 = 1;
        /// The node at [member emit_target_path] adds its rotation.
        #[constant]
        const ROTATION_NODE_CAPTURE: i64 = 2;
        /// A node named for the purpose adds its rotation.
        #[constant]
        const ROTATION_ROTATION_NODE: i64 = 3;
        /// Opaque parts stamp.
        #[constant]
        const MASK_ALPHA: i64 = 0;
        /// Bright parts stamp.
        #[constant]
        const MASK_LUMINANCE: i64 = 1;
        /// Parts near [member mask_target_color] stamp.
        #[constant]
        const MASK_COLOR_RANGE: i64 = 2;
        /// Colourful parts stamp.
        #[constant]
        const MASK_SATURATION: i64 = 3;
        /// The ink is [member input_color].
        #[constant]
        const COLOR_SOLID: i64 = 0;
        /// The ink's colours come from [member gradient_texture].
        #[constant]
        const COLOR_GRADIENT: i64 = 1;
        /// The ink has the stamp's own colours.
        #[constant]
        const COLOR_BRUSH_TEXTURE: i64 = 2;
        /// The gradient runs from the centre outwards.
        #[constant]
        const GRADIENT_RADIAL: i64 = 0;
        /// The gradient runs straight across.
        #[constant]
        const GRADIENT_LINEAR: i64 = 1;
        /// Sprays along this frame's movement.
        #[constant]
        const SPRAY_MOTION: i64 = 0;
        /// Sprays along [member spray_fixed_direction].
        #[constant]
        const SPRAY_FIXED: i64 = 1;
        /// Sprays at [member spray_target_path].
        #[constant]
        const SPRAY_TO_TARGET: i64 = 2;
        /// Sprays along the movement of the last tenth of a second.
        #[constant]
        const SPRAY_VELOCITY: i64 = 3;
        /// The spray fans out.
        #[constant]
        const PROFILE_CONE: i64 = 0;
        /// The spray goes straight.
        #[constant]
        const PROFILE_PARALLEL: i64 = 1;
    }
}
