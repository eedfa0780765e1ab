//! The copy of an effect that a bake runs, cut off from the game and animated by the bake's clock.

use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::{
    AnimatedSprite2D, Animation, AnimationLibrary, AnimationMixer, AnimationPlayer, CanvasItem,
    ShaderMaterial, ViewportTexture,
};
use godot::global::Error;
use godot::prelude::*;

use super::Fault;
use crate::systems::ink::brush::FluidBrushNode;
use crate::systems::ink::controller::FluidSimulationController;

/// What is switched off in the copy, by class: it would be heard, move the view, or run in real time.
const SILENCED: [(&str, &str, bool); 8] = [
    ("AudioStreamPlayer", "autoplay", false),
    ("AudioStreamPlayer2D", "autoplay", false),
    ("AudioStreamPlayer3D", "autoplay", false),
    ("Camera2D", "enabled", false),
    ("Window", "visible", false),
    ("RigidBody2D", "freeze", true),
    ("RigidBody3D", "freeze", true),
    ("FluidSimulationController", "free_when_finished", false),
];
const EMITTERS: [&str; 2] = ["FluidLiquidEmitter2D", "FluidVolumeEmitter3D"];
/// The properties that may hold the picture of a viewport of the effect.
const PICTURES: [&str; 5] =
    ["brush_texture", "gradient_texture", "force_texture", "noise_texture", "texture"];

/// A key of a method track. The editor calls none, and a copy has no script to call, so the bake does the calling.
struct Call {
    target: Gd<Node>,
    method: StringName,
    arguments: Vec<Variant>,
    time: f64,
    /// The seconds until it comes again; infinite without a loop.
    period: f64,
}

pub(super) struct EffectCopy {
    /// Each node's original and copy, the root first.
    pairs: Vec<(Gd<Node>, Gd<Node>)>,
    /// Each mixer, with what a player is to play.
    mixers: Vec<(Gd<AnimationMixer>, StringName)>,
    /// The sprites that play.
    sprites: Vec<Gd<AnimatedSprite2D>>,
    calls: Vec<Call>,
}

impl EffectCopy {
    /// Copies `effect` without scripts or connections. The copy is an orphan, for the caller to put in a tree.
    pub fn copy(effect: &Gd<Node>, animation: &StringName) -> Result<Self, Fault> {
        let players = effect.find_children_ex("*").type_("AnimationPlayer").owned(false).done();
        let knows = |player: Gd<Node>| player.cast::<AnimationPlayer>().has_animation(animation);
        if !animation.is_empty() && !players.iter_shared().any(knows) {
            let message =
                format!("found no AnimationPlayer with \"{animation}\". Correct animation, or empty it.");
            return Err(Fault::new(Error::ERR_INVALID_PARAMETER, message));
        }
        let root = effect.clone().call("duplicate", vslice![0]).try_to::<Gd<Node>>().map_err(|_| {
            Fault::new(
                Error::ERR_CANT_CREATE,
                "cannot copy the baker's parent. Give the effect a Node2D of its own.",
            )
        })?;
        let mut this = Self { pairs: Vec::new(), mixers: Vec::new(), sprites: Vec::new(), calls: Vec::new() };
        this.pair(effect.clone(), root);
        this.place_root();
        this.keep_names_and_groups();
        for (original, mut copy) in this.pairs.clone() {
            for (class, property, value) in SILENCED {
                if copy.is_class(class) {
                    copy.set(property, &value.to_variant());
                }
            }
            // One that has run its time in the game has turned itself off.
            if EMITTERS.iter().any(|class| copy.is_class(*class)) && copy.get("duration").booleanize() {
                copy.set("emitting", &true.to_variant());
            }
            if let Ok(mixer) = copy.try_cast() {
                this.take_over(mixer, &original, animation);
            }
        }
        for (original, copy) in &this.pairs {
            match_class! { copy.clone(),
                mut brush @ FluidBrushNode => {
                    let is_called = this.calls.iter().any(|call| call.target == *copy && call.method == "emit_once");
                    brush.bind_mut().stand_in(&original.clone().cast::<FluidBrushNode>().bind(), !is_called);
                },
                controller @ FluidSimulationController => fix_area(controller, &original.clone().cast()),
                sprite @ AnimatedSprite2D => this.sprites.extend(take_over_sprite(sprite, &original.clone().cast())),
            }
        }
        Ok(this)
    }

    pub fn root(&self) -> Gd<Node> {
        self.pairs[0].1.clone()
    }

    /// Starts the animations, once the copy of `effect` is in the tree.
    pub fn begin(&mut self, effect: &Gd<Node>) {
        for (_, copy) in &self.pairs {
            for property in PICTURES {
                let texture = copy.get(property).try_to::<Gd<ViewportTexture>>().ok();
                let viewport =
                    texture.and_then(|texture| crate::scene::pictures::viewport_of(effect, &texture));
                if let Some(mut viewport) = viewport.and_then(|viewport| self.copy_of(&viewport.upcast())) {
                    copy.clone().set(property, &viewport.call("get_texture", &[]));
                }
            }
        }
        for (mixer, name) in self.mixers.iter().filter(|(_, name)| !name.is_empty()) {
            let mut player = mixer.clone().cast::<AnimationPlayer>();
            player.play_ex().name(name).done();
            player.advance(0.0);
        }
    }

    /// Moves on by `seconds`, to `time`.
    pub fn advance(&mut self, time: f64, seconds: f64) {
        for (mixer, _) in self.mixers.iter_mut().filter(|(mixer, _)| mixer.is_instance_valid()) {
            if mixer.is_active() {
                mixer.advance(seconds);
            }
        }
        self.sprites.iter_mut().filter(|sprite| sprite.is_instance_valid()).for_each(|sprite| {
            show_frame_at(sprite, time);
        });
        for call in self.calls.iter_mut().filter(|call| call.time < time && call.target.is_instance_valid()) {
            call.target.call(&call.method, &call.arguments);
            call.time += call.period;
        }
    }

    fn pair(&mut self, original: Gd<Node>, copy: Gd<Node>) {
        let (originals, copies) = (original.get_children(), copy.get_children());
        self.pairs.push((original, copy));
        originals
            .iter_shared()
            .zip(copies.iter_shared())
            .for_each(|(original, copy)| self.pair(original, copy));
    }

    fn copy_of(&self, node: &Gd<Node>) -> Option<Gd<Node>> {
        self.pairs.iter().find(|(original, _)| original == node).map(|(_, copy)| copy.clone())
    }

    /// A 2D flipbook stands in for the root, so it holds none of the root's own placement. A 3D root stays where the
    /// camera sees it.
    fn place_root(&self) {
        let mut root = self.root();
        root.set_process_mode(godot::classes::node::ProcessMode::INHERIT);
        if let Ok(mut item) = root.clone().try_cast::<CanvasItem>() {
            item.show();
        }
        match_class! { root,
            mut root @ Node2D => root.set_transform(Transform2D::IDENTITY),
            mut root @ Node3D => root.set_transform(self.pairs[0].0.clone().cast::<Node3D>().get_global_transform()),
        }
    }

    /// Unique names need owners, and captures their groups. In any other group the game would find the copy.
    fn keep_names_and_groups(&self) {
        let captures = self.pairs.iter().filter(|(_, copy)| copy.is_class("GroupNoiseCaptureViewport"));
        let groups: Vec<StringName> = captures.map(|(_, copy)| copy.get("target_group").to()).collect();
        for (original, copy) in &self.pairs {
            let mut copy = copy.clone();
            groups
                .iter()
                .filter(|group| original.is_in_group(*group))
                .for_each(|group| copy.add_to_group(group));
            if let Some(owner) = original.get_owner().filter(|_| copy != self.root()) {
                copy.set_owner(&self.copy_of(&owner).unwrap_or_else(|| self.root()));
            }
        }
    }

    fn take_over(&mut self, mut mixer: Gd<AnimationMixer>, original: &Gd<Node>, wanted: &StringName) {
        mixer.set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
        let (mut played, mut speed) = (StringName::default(), 1.0);
        if let Ok(mut player) = mixer.clone().try_cast::<AnimationPlayer>() {
            let named = |property| original.get(property).try_to_relaxed().unwrap_or_default();
            let choices = [wanted.clone(), named("autoplay"), named("current_animation")];
            played = choices.into_iter().find(|name| player.has_animation(name)).unwrap_or_default();
            speed = f64::from(player.get_speed_scale());
            player.set("autoplay", &"".to_variant());
        }
        let playing = (!played.is_empty()).then(|| mixer.get_animation(&played)).flatten();
        let base = mixer.get_node_or_null(&mixer.get_root_node());
        for name in mixer.get_animation_library_list().iter_shared() {
            let Some(shared) = mixer.get_animation_library(&name) else { continue };
            let mut library = AnimationLibrary::new_gd();
            for title in shared.get_animation_list().iter_shared() {
                let Some(animation) = shared.get_animation(&title) else { continue };
                let speed = (playing.as_ref() == Some(&animation) && speed > 0.0).then_some(speed);
                library.add_animation(&title, &self.adapt(&animation, base.as_ref(), speed));
            }
            mixer.remove_animation_library(&name);
            mixer.add_animation_library(&name, &library);
        }
        self.mixers.push((mixer, played));
    }

    /// A copy of an animation that touches nothing outside the effect. `speed` is given if it is played.
    fn adapt(
        &mut self,
        shared: &Gd<Animation>,
        base: Option<&Gd<Node>>,
        speed: Option<f64>,
    ) -> Gd<Animation> {
        let mut animation = shared.duplicate_resource();
        for track in (0..shared.get_track_count()).filter(|track| shared.track_is_enabled(*track)) {
            let path = shared.track_get_path(track);
            let target = base.filter(|_| !path.is_absolute()).and_then(|base| base.get_node_or_null(&path));
            let kind = shared.track_get_type(track);
            let moves = !matches!(kind, TrackType::METHOD | TrackType::AUDIO);
            let property = (path.get_subname_count() > 0).then(|| path.get_subname(0));
            let exists = |target: &Gd<Node>| {
                let listed = target.get_property_list();
                property.as_ref().is_none_or(|name| {
                    listed.iter_shared().any(|it| it.at("name").stringify() == GString::from(name))
                })
            };
            animation.track_set_enabled(track, moves && target.as_ref().is_some_and(exists));
            let Some(mut target) = target else { continue };
            // A track into a resource, such as a material, would change the original's too.
            if let Some(name) = property.filter(|_| path.get_subname_count() > 1)
                && let Ok(resource) = target.get(&name).try_to::<Gd<Resource>>()
            {
                target.set(&name, &resource.duplicate_resource().to_variant());
            }
            let Some(speed) = speed.filter(|_| kind == TrackType::METHOD) else { continue };
            let loops = shared.get_loop_mode() != LoopMode::NONE;
            for key in 0..shared.track_get_key_count(track) {
                let method = shared.method_track_get_name(track, key);
                if target.get_class().begins_with("Fluid")
                    && target.has_method(&method)
                    && method != "queue_free"
                {
                    self.calls.push(Call {
                        target: target.clone(),
                        method,
                        arguments: shared.method_track_get_params(track, key).iter_shared().collect(),
                        time: shared.track_get_key_time(track, key) / speed,
                        period: if loops { f64::from(shared.get_length()) / speed } else { f64::INFINITY },
                    });
                }
            }
        }
        animation
    }
}

/// Has the copy run from its first step, and keeps an area that is fitted to the window from fitting the frame.
fn fix_area(mut copy: Gd<FluidSimulationController>, original: &Gd<FluidSimulationController>) {
    copy.set("use_deferred_init", &false.to_variant());
    // These materials are the game's.
    copy.set("field_materials", &Array::<Option<Gd<ShaderMaterial>>>::new().to_variant());
    if original.get("auto_fit_to_window").booleanize() {
        let (area, ink) = (original.bind().get_area_rect(), original.bind().layout().ink.as_ivec2());
        copy.set("auto_fit_to_window", &false.to_variant());
        copy.set("texture_size", &Vector2i::new(ink.x, ink.y).to_variant());
        copy.set("sim_area_size", &area.size.to_variant());
        copy.set("centered", &true.to_variant());
        copy.set("edge_fade", &0.0.to_variant());
        copy.set_position(original.get_transform() * area.center());
    }
}

/// Keeps the sprite from playing by itself, and returns it if it would have played.
fn take_over_sprite(
    mut sprite: Gd<AnimatedSprite2D>,
    original: &Gd<AnimatedSprite2D>,
) -> Option<Gd<AnimatedSprite2D>> {
    let autoplay = StringName::from(&sprite.get_autoplay());
    sprite.set_autoplay("");
    let starts = !original.is_playing() && sprite.get_sprite_frames()?.has_animation(&autoplay);
    if starts {
        sprite.set_animation(&autoplay);
    }
    (starts || original.is_playing()).then_some(sprite)
}

fn show_frame_at(sprite: &mut Gd<AnimatedSprite2D>, time: f64) -> Option<()> {
    let name = sprite.get_animation();
    let frames = sprite.get_sprite_frames().filter(|frames| frames.has_animation(&name))?;
    let lengths: Vec<_> = (0..frames.get_frame_count(&name))
        .map(|index| f64::from(frames.get_frame_duration(&name, index)))
        .collect();
    let mut left = time * frames.get_animation_speed(&name) * f64::from(sprite.get_speed_scale());
    if frames.get_animation_loop(&name) {
        left = left.rem_euclid(lengths.iter().sum());
    }
    let passed = lengths.iter().take_while(|length| {
        left -= *length;
        left >= 0.0
    });
    sprite.set_frame(passed.count() as i32);
    Some(())
}
