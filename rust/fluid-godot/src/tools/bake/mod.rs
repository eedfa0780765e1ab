//! `FluidBakerNode`: its exported settings and signals.

mod canvas;
mod effect_copy;
mod files;
mod job;
mod lifecycle;
mod progress;
mod resources;
mod sheet;
mod viewport;
mod volumes;

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;

use crate::base::properties::{Any, Each, Switch, checked_class};

checked_class! {
    /// Records its sibling [FluidSimulationController]s and [FluidLiquid2D]s, or else its sibling [FluidVolume3D]s, to a
    /// flipbook: a PNG sheet and a [SpriteFrames]. A volume's also gets a material that plays it in 3D.
    ///
    /// A flipbook plays in an [AnimatedSprite2D] on any platform, without the add-on. The bake runs a copy of this
    /// node's parent off screen, from an empty area and in fixed steps, so the scene is not disturbed and the frame
    /// rate does not matter. The copy has no scripts: move it with an [AnimationPlayer], or from [signal stepped].
    pub struct FluidBakerNode: Node {
        /// The PNG to write, in a folder that exists. The [SpriteFrames] goes beside it, as a .tres of the same
        /// name. Empty takes the scene's own path, with "_flipbook.png".
        #[export_group(name = "Flipbook")]
        #[export]
        output_path: GString = GString::new() => Any;
        /// The frames in the flipbook. Their sheet may be 16384 pixels a side, and 64 million in all.
        #[export(range = (1.0, 256.0, 1.0, or_greater))]
        frame_count: i64 = 32 => 1..=4096;
        /// The flipbook's frames per second.
        #[export(range = (1.0, 60.0, 1.0, or_greater, suffix = "FPS"))]
        frame_rate: f64 = 30.0 => 1.0..=240.0;
        /// A frame's size. An axis of 0 keeps the area's proportions, and two take the area's size. With both
        /// set, the area is fitted inside. A volume's area is a square of 256.
        #[export(range = (0.0, 4096.0, 1.0, suffix = "px"))]
        frame_size: Vector2i = Vector2i::new(256, 0) => Each(0.0..=fluid_sim::ink::MAX_SIDE as f64);

        /// How long the effect runs before the first frame. A loop needs a second or two, to be in full flow.
        #[export_group(name = "Timing")]
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        warm_up: f64 = 0.0 => 0.0..=600.0;
        /// Records past the end and fades that into the start, so that the flipbook repeats without a jump.
        #[export]
        seamless_loop: bool = false => Switch;
        /// The share of the frames over which the loop fades. More hides the seam better, and blurs more frames.
        #[export(range = (0.05, 1.0, 0.01))]
        loop_blend: f64 = 0.5 => 0.01..=1.0;
        /// The animation that the effect's [AnimationPlayer]s play from its start. Empty takes each player's
        /// autoplay animation, or else the one that it is playing.
        #[export]
        animation: StringName = StringName::default() => Any;

        /// The camera that records volumes, from where it stands when the bake starts.
        #[export_group(name = "Volumes")]
        #[export(node_path = ("Camera3D"))]
        camera_path: NodePath = NodePath::default() => Any;
        /// Also writes a sheet of how the smoke moves, with which the material plays few frames smoothly.
        #[export]
        motion_vectors: bool = false => Any;
        /// Also writes sheets of the smoke in light from six sides and of the fire, with which the material takes the
        /// lights of the scene that it plays in.
        #[export]
        six_way_lighting: bool = false => Any;
    }

    state {
        /// Records the flipbook. See [method bake].
        #[export_group(name = "")]
        #[export_tool_button(fn = Self::bake_with_dialog, name = "Bake Flipbook", icon = "Bake")]
        bake_flipbook: PhantomVar<Callable>,
        /// Shared, so that a step runs while the baker is not borrowed.
        job: Option<Rc<RefCell<job::Job>>>,
        progress: f64,
        dialog: Option<self::progress::ProgressDialog>,
    }

    api {
        /// Emitted before each step of a bake, with the copy of the effect and the seconds since its start, warm-up
        /// included. Move the copy's nodes here, as the effect's scripts would.
        #[signal]
        fn stepped(effect: Gd<Node>, time: f64);
        /// Emitted after each step of a bake, with the share that is done.
        #[signal]
        fn progressed(ratio: f64);
        /// Emitted when a bake that had started ends: with [code]OK[/code] once all files are written,
        /// [code]ERR_SKIP[/code] if it was cancelled, or another [code]Error[/code].
        #[signal]
        fn finished(error: i64);
    }
}

/// Why a bake cannot go on.
struct Fault {
    error: godot::global::Error,
    /// What to say after the node's name, with the fix.
    message: String,
}

impl Fault {
    fn new(error: godot::global::Error, message: impl Into<String>) -> Self {
        Self { error, message: message.into() }
    }
}
