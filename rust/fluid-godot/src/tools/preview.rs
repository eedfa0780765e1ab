//! The preview's controls in the toolbar of the 2D or the 3D view, and its clock.

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{
    Button, Control, EditorInterface, EditorPlugin, HBoxContainer, HSlider, IEditorPlugin, Label,
    OptionButton, RenderingServer,
};
use godot::prelude::*;

use super::overlay::edited_nodes;
use crate::runtime::preview::{self, Motion, PreviewState, View};
use crate::systems::ink::brush::FluidBrushNode;
use crate::systems::ink::capture::GroupNoiseCaptureViewport;
use crate::systems::ink::controller::FluidSimulationController;
use crate::systems::ink::effect::FluidEffectNode;
use crate::systems::ink::stain::FluidStain2D;
use crate::systems::liquid::{FluidLiquid2D, FluidLiquid3D, FluidLiquidEmitter2D, FluidLiquidEmitter3D};
use crate::systems::surface::FluidSurface3D;
use crate::systems::volume::{FluidVolume3D, FluidVolumeEmitter3D};

/// The seconds between the end of the longest timed brush and the replay: a default ink is gone by then.
const REST: f64 = 2.0;
/// The seconds that the timeline spans, and those of each step towards a moment on it.
const TIMELINE: (f64, f64) = (10.0, 1.0 / 60.0);

const VIEWS: [(View, &str, &str); 5] = [
    (View::Ink, "Ink", "The effect as the game shows it."),
    (
        View::Velocity,
        "Velocity",
        "Hue is the direction and brightness the speed. A needle's thick end leads.",
    ),
    (View::Pressure, "Pressure", "Orange is high and blue low."),
    (View::Curl, "Curl", "Orange turns clockwise and blue counter-clockwise."),
    (View::Heat, "Heat", "Orange is hot and blue cold."),
];
const MOTIONS: [(Motion, &str, &str); 4] = [
    (Motion::Auto, "Auto", "Mouse brushes draw a figure of eight. The others stay with their nodes."),
    (Motion::All, "Moving", "Every brush draws a figure of eight."),
    (Motion::Still, "Still", "Every brush stays with its node. Drag the node to paint."),
    (Motion::Pointer, "Pointer", "Every brush follows the pointer."),
];

struct Controls {
    bar: Gd<HBoxContainer>,
    play: Gd<Button>,
    /// What only shows during a preview.
    running: Vec<Gd<Control>>,
    view: Gd<OptionButton>,
    motion: Gd<OptionButton>,
    timeline: Gd<HSlider>,
    clock: Gd<Label>,
}

/// Plays the edited scene's fluid. The editor adds it by itself.
#[derive(GodotClass)]
#[class(tool, init, base = EditorPlugin)]
struct FluidEditorPreview {
    controls: Option<Controls>,
    playing: bool,
    /// The moment that the timeline has been dragged to since the last frame.
    sought: Option<f64>,
    /// Which view has the controls.
    is_in_3d: bool,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl FluidEditorPreview {
    #[func]
    fn _play_or_pause(&mut self) {
        let Some(scene) = EditorInterface::singleton().get_edited_scene_root() else { return };
        if preview::current().is_none() {
            preview::replace(Some((scene.instance_id(), PreviewState::default())));
            rejoin();
        }
        self.playing = !self.playing;
        self.show_state();
    }

    /// Moves the controls to the 3D view while that is shown, if the scene has something to preview there.
    fn follow_view(&mut self, has_3d: bool) {
        let frame = EditorInterface::singleton()
            .get_editor_viewport_3d()
            .and_then(|it| it.get_parent()?.try_cast::<Control>().ok());
        let is_in_3d = has_3d && frame.is_some_and(|it| it.is_visible_in_tree());
        let was_in_3d = std::mem::replace(&mut self.is_in_3d, is_in_3d);
        if let Some(bar) = self.controls.as_ref().filter(|_| was_in_3d != is_in_3d).map(|it| it.bar.clone()) {
            self.base_mut().remove_control_from_container(toolbar(was_in_3d), &bar);
            self.base_mut().add_control_to_container(toolbar(is_in_3d), &bar);
        }
    }

    #[func]
    fn _clear(&mut self) {
        restart();
    }

    #[func]
    fn _seek(&mut self, seconds: f64) {
        (self.sought, self.playing) = (Some(seconds), false);
        self.show_state();
    }

    #[func]
    fn _stop(&mut self) {
        if preview::replace(None).is_some() {
            rejoin();
        }
        self.playing = false;
        self.show_state();
    }

    #[func]
    fn _redraw(&self, _choice: i32) {
        if let Some(controls) = &self.controls {
            // The editor only draws a frame after a change to the RenderingServer.
            RenderingServer::singleton()
                .canvas_item_set_modulate(controls.bar.get_canvas_item(), Color::WHITE);
        }
    }
}

#[godot_api]
impl IEditorPlugin for FluidEditorPreview {
    fn enter_tree(&mut self) {
        let mut play = self.button("Play", "Play", "Plays or pauses the scene's fluid.", "_play_or_pause");
        play.set_text("Fluid");
        let stop = self.button("Stop", "Stop", "Ends the fluid's preview.", "_stop");
        let clear = self.button("Clear", "Clear", "Starts again, without any ink.", "_clear");
        let view = self.menu("View", "What is shown of the fluid.", &VIEWS);
        let motion = self.menu("Motion", "What moves the brushes.", &MOTIONS);
        let (timeline, clock) = (self.timeline(), Label::new_alloc());
        let running: Vec<Gd<Control>> = vec![
            stop.upcast(),
            clear.upcast(),
            view.clone().upcast(),
            motion.clone().upcast(),
            timeline.clone().upcast(),
            clock.clone().upcast(),
        ];
        let mut bar = HBoxContainer::new_alloc();
        bar.set_name("FluidPreview");
        bar.hide();
        bar.add_child(&play);
        running.iter().for_each(|control| bar.add_child(control));
        self.base_mut().add_control_to_container(CustomControlContainer::CANVAS_EDITOR_MENU, &bar);
        self.controls = Some(Controls { bar, play, running, view, motion, timeline, clock });
        self.show_state();
    }

    fn exit_tree(&mut self) {
        self._stop();
        if let Some(Controls { bar, .. }) = self.controls.take() {
            let toolbar = toolbar(self.is_in_3d);
            self.base_mut().remove_control_from_container(toolbar, &bar);
            bar.free();
        }
    }

    fn process(&mut self, delta: f64) {
        let nodes = edited_nodes();
        let has_fluid = nodes.iter().any(|node| {
            [
                "FluidSimulationController",
                "FluidLiquid2D",
                "FluidLiquid3D",
                "FluidVolume3D",
                "FluidSurface3D",
                "VfxWeather",
            ]
            .into_iter()
            .any(|class| node.is_class(class))
        });
        let edited = EditorInterface::singleton().get_edited_scene_root().map(|scene| scene.instance_id());
        if preview::current().is_some_and(|(scene, _)| Some(scene) != edited || !has_fluid) {
            self._stop();
        }
        self.follow_view(nodes.iter().any(|node| {
            ["FluidLiquid3D", "FluidVolume3D", "FluidSurface3D"].into_iter().any(|class| node.is_class(class))
                || (node.is_class("VfxWeather") && node.get("space").booleanize())
        }));
        let Some(Controls { bar, view, motion, timeline, clock, .. }) = &mut self.controls else { return };
        bar.set_visible(has_fluid);
        // The toolbar is out of sight while another main screen is shown.
        let plays = self.playing && bar.is_visible_in_tree();
        let longest = nodes.into_iter().map(lasts).fold(0.0, f64::max);
        let sought = self.sought.take().inspect(|moment| seek(*moment, longest + REST));
        change_state(|preview| {
            let delta = if plays { delta.min(fluid_sim::ink::LONGEST_FRAME.into()) } else { 0.0 };
            preview.advance(delta, longest + REST);
            preview.is_even &= !plays;
            (preview.view, preview.motion) = (chosen(view, &VIEWS), chosen(motion, &MOTIONS));
            timeline.set_value_no_signal(preview.time);
            clock.set_text(&format!("{:.2} s", preview.time));
        });
        if plays || sought.is_some() {
            self._redraw(0);
        }
    }
}

impl FluidEditorPreview {
    fn button(&self, name: &str, icon: &str, tooltip: &str, method: &str) -> Gd<Button> {
        let mut button = Button::new_alloc();
        button.set_name(name);
        button.set_theme_type_variation("FlatButton");
        button.set_tooltip_text(tooltip);
        set_icon(&mut button, icon);
        button.connect("pressed", &self.base().callable(method));
        button
    }

    fn timeline(&self) -> Gd<HSlider> {
        let mut slider = HSlider::new_alloc();
        slider.set_name("Timeline");
        slider.set_tooltip_text("The seconds since the effect began. Drag it to see any moment.");
        slider.set_max(TIMELINE.0);
        slider.set_step(TIMELINE.1);
        slider.set_custom_minimum_size(
            Vector2::new(140.0, 0.0) * EditorInterface::singleton().get_editor_scale(),
        );
        slider.set_v_size_flags(godot::classes::control::SizeFlags::SHRINK_CENTER);
        slider.connect("value_changed", &self.base().callable("_seek"));
        slider
    }

    fn menu<T>(&self, name: &str, tooltip: &str, choices: &[(T, &str, &str)]) -> Gd<OptionButton> {
        let mut menu = OptionButton::new_alloc();
        menu.set_name(name);
        menu.set_flat(true);
        menu.set_tooltip_text(tooltip);
        for (index, (_, label, help)) in (0..).zip(choices) {
            menu.add_item(*label);
            menu.set_item_tooltip(index, *help);
        }
        menu.connect("item_selected", &self.base().callable("_redraw"));
        menu
    }

    fn show_state(&mut self) {
        let Some(controls) = &mut self.controls else { return };
        set_icon(&mut controls.play, if self.playing { "Pause" } else { "Play" });
        controls.running.iter_mut().for_each(|control| control.set_visible(preview::current().is_some()));
    }
}

/// The seconds for which a node emits once, and those by which its smoke outlasts the usual rest.
fn lasts(node: Gd<Node>) -> f64 {
    match_class! { node,
        it @ FluidBrushNode => it.bind().emission_time(),
        it @ FluidVolumeEmitter3D => Some(it.bind().emission_time()).filter(|time| *time > 0.0).map_or(0.0, |time| time + 2.0 * REST),
        _ => 0.0,
    }
}

fn set_icon(button: &mut Gd<Button>, name: &str) {
    let theme = EditorInterface::singleton().get_editor_theme();
    button.set_button_icon(theme.and_then(|theme| theme.get_icon(name, "EditorIcons")).as_ref());
}

fn chosen<T: Copy>(menu: &OptionButton, choices: &[(T, &str, &str)]) -> T {
    choices[menu.get_selected().max(0) as usize].0
}

fn toolbar(is_in_3d: bool) -> CustomControlContainer {
    if is_in_3d {
        CustomControlContainer::SPATIAL_EDITOR_MENU
    } else {
        CustomControlContainer::CANVAS_EDITOR_MENU
    }
}

fn change_state(change: impl FnOnce(&mut PreviewState)) {
    if let Some((scene, mut preview)) = preview::current() {
        change(&mut preview);
        preview::replace(Some((scene, preview)));
    }
}

/// Empties the previewed nodes, and sets the clock back to 0.
fn restart() {
    change_state(PreviewState::restart);
    rejoin();
}

/// Runs the preview up to `moment`, from the start if that has passed.
fn seek(moment: f64, round_length: f64) {
    let Some((_, PreviewState { time, is_even, .. })) = preview::current() else { return };
    let goes_on = is_even && time <= moment;
    if !goes_on {
        restart();
    }
    for _ in 0..((moment - if goes_on { time } else { 0.0 }) / TIMELINE.1).round() as u32 {
        change_state(|preview| preview.advance(TIMELINE.1, round_length));
        crate::systems::liquid::run_previewed_frame();
        crate::systems::volume::run_previewed_frame();
        crate::systems::surface::run_previewed_frame();
        crate::systems::ink::run_previewed_frame();
    }
    change_state(|preview| preview.is_even = true);
}

/// Has the edited nodes start or stop running, as the preview has begun or ended.
fn rejoin() {
    for node in edited_nodes() {
        match_class! { node,
            mut it @ FluidSimulationController => it.bind_mut().rejoin(),
            mut it @ FluidBrushNode => it.bind_mut().rejoin(),
            mut it @ FluidEffectNode => it.bind_mut().rejoin(),
            mut it @ FluidStain2D => it.bind_mut().rejoin(),
            mut it @ FluidLiquid2D => it.bind_mut().rejoin(),
            mut it @ FluidLiquid3D => it.bind_mut().rejoin(),
            mut it @ FluidLiquidEmitter2D => it.bind_mut().rejoin(),
            mut it @ FluidLiquidEmitter3D => it.bind_mut().rejoin(),
            mut it @ FluidSurface3D => it.bind_mut().rejoin(),
            mut it @ FluidVolume3D => it.bind_mut().rejoin(),
            mut it @ FluidVolumeEmitter3D => it.bind_mut().rejoin(),
            mut it @ GroupNoiseCaptureViewport => it.bind_mut().rejoin(),
        }
    }
}
