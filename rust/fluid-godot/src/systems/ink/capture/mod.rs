//! Live pictures of nodes, and `GroupNoiseCaptureViewport`'s exported settings.

mod borrowed;
mod frame;
mod inspector;
mod layers;
mod lifecycle;
mod mirror;
mod offscreen;

use godot::classes::Texture2D;
use godot::prelude::*;

pub use self::layers::{SHADERS as LAYER_SHADERS, new_layers};
pub use self::mirror::{CopiesHome, Drawn, Request};
pub use self::offscreen::Offscreen;
use crate::base::properties::MAX_COLOR;
use crate::base::properties::{Any, Choices, Each, Switch, checked_class};
use crate::systems::ink::Membership;

checked_class! {
    /// Pictures a group of nodes and eats the picture away with scrolling noise, so that a character can burn.
    ///
    /// Put it beside a [FluidSimulationController]. Set a [FluidBrushNode]'s shape to GlobalTexture and point its
    /// [member FluidBrushNode.global_texture_viewport_path] at this node's child [code]FinalLayer[/code]. The other
    /// child, [code]MaskLayer[/code], is the whole silhouette in white. The captured nodes are not changed.
    pub struct GroupNoiseCaptureViewport: Node2D {
        /// The visible nodes of this group are captured, with their children.
        #[export_group(name = "Capture")]
        #[export]
        target_group: StringName = StringName::from("fluid_capture") => Any;
        /// Captures only nodes inside the scene instance that this node belongs to. Turn it off to put the effect
        /// on sprites of another scene.
        #[export]
        local_scene_only: bool = true => Any;
        /// Captures only this node and what is under it, in whichever scene, so that one character of a group
        /// burns. While it is set, [member local_scene_only] is ignored.
        #[export]
        capture_root: NodePath = NodePath::default() => Any;
        /// Whether the layers follow the nodes in every frame, or change only on [method refresh_capture].
        #[export(enum = (Always, Manual))]
        update_mode: i64 = Self::UPDATE_ALWAYS => Choices(2);
        /// The layers' resolution, up to 4096 a side. An axis of 0 takes it from the controller's ink, or from
        /// the viewport if there is no controller.
        #[export(range = (0.0, 4096.0, 1.0, suffix = "px"))]
        capture_size: Vector2i = Vector2i::ZERO => Each(0.0..=fluid_sim::ink::MAX_SIDE as f64);
        /// Captures exactly the sibling controller's area, so that ink appears on the nodes. Otherwise it captures
        /// [member capture_size] pixels around this node, and follows this node's transform.
        #[export]
        auto_align_to_fluid_simulation: bool = true => Switch;
        /// Borrows the layers from the [FluidPool], which makes an effect that is spawned often cheaper to spawn.
        /// They are then not saved with the scene, and paths to them resolve when it runs.
        #[export]
        pool_subviewports: bool = false => Any;

        /// The pattern that eats the silhouette away where it is dark. It should be seamless. Without one, a
        /// built-in flame pattern is used.
        #[export_group(name = "Noise Mask")]
        #[export]
        noise_texture: Option<Gd<Texture2D>> = None => Any;
        /// Multiplies the colours of [code]FinalLayer[/code].
        #[export]
        tint_color: Color = Color::WHITE => Each(0.0..=MAX_COLOR);
        /// Where the noise is darker than this, the silhouette is removed. 0 keeps all of it and 1 none.
        #[export(range = (0.0, 1.0, 0.01))]
        noise_threshold: f64 = 0.5 => 0.0..=1.0;
        /// The sharpness of the eaten edges: 0 is a soft fade and 1 a cut.
        #[export(range = (0.0, 1.0, 0.01))]
        noise_edge_hardness: f64 = 0.1 => 0.0..=1.0;
        /// How the pattern moves, in tiles per second. A negative y rises, as flames do.
        #[export(range = (-4.0, 4.0, 0.01, or_greater, or_less, suffix = "/s"))]
        noise_scroll_speed: Vector2 = Vector2::new(0.0, -0.5) => Each(-1000.0..=1000.0);
        /// The tiles of noise along the capture's shorter side. Higher values give a finer pattern.
        #[export(range = (0.1, 16.0, 0.01, or_greater))]
        noise_scale: f64 = 1.0 => 0.0..=1000.0;
    }

    state {
        /// Adds [code]MaskLayer[/code] and [code]FinalLayer[/code]. See [method setup_children].
        #[export_group(name = "")]
        #[export_tool_button(fn = Self::setup_undoably, name = "Set Up Child Nodes", icon = "SubViewport")]
        set_up_child_nodes: PhantomVar<Callable>,
        membership: Option<Membership>,
        state: frame::CaptureState,
    }

    api {
        /// The layers follow the nodes in every frame.
        #[constant]
        const UPDATE_ALWAYS: i64 = 0;
        /// The layers change only on [method refresh_capture].
        #[constant]
        const UPDATE_MANUAL: i64 = 1;
    }
}
