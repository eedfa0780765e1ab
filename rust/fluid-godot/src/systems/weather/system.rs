//! The weather as a system: what its nodes share, and their turn before each frame is drawn.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::SceneTreeTimer;
use godot::prelude::*;

use super::VfxWeather;
use super::overrides::Overrides;
use super::sky_source::SkyShaders;
use crate::base::owned::Owned;
use crate::runtime::{self, Compositor, System};

#[derive(Default)]
pub struct Weather {
    /// The nodes that draw, or that change the atmosphere.
    listed: RefCell<Vec<InstanceId>>,
    /// Each node that rains in a world, with that world's scenario.
    pub(super) rains: RefCell<Vec<(InstanceId, Rid, super::Rainfall)>>,
    pub(super) overrides: RefCell<Overrides>,
    pub(super) sky_shaders: RefCell<SkyShaders>,
    /// Godot points to a new or changed sky until it draws the next frame, even if that sky is freed. These wait,
    /// each with the count of frames drawn before it was made.
    pub(super) undrawn_skies: RefCell<Vec<(i32, Rc<Owned>)>>,
    /// The timers that hold a user's sky for the same reason.
    pub(super) sky_keepers: RefCell<Vec<InstanceId>>,
}

pub(super) fn weather() -> Rc<Weather> {
    runtime::system()
}

/// Has `node` updated before each frame is drawn, or no longer.
pub(super) fn follow_frames(node: &Gd<Node>, wanted: bool) {
    let (weather, id) = (weather(), node.instance_id());
    let mut listed = weather.listed.borrow_mut();
    if !wanted {
        listed.retain(|known| *known != id);
    } else if !listed.contains(&id) {
        runtime::start(node);
        listed.push(id);
    }
}

impl System for Weather {
    fn draw(&self, _compositor: &mut Compositor) {
        let listed = self.listed.borrow().clone();
        for mut node in listed.into_iter().flat_map(Gd::<VfxWeather>::try_from_instance_id) {
            node.bind_mut().update();
        }
        for mut timer in
            self.sky_keepers.take().into_iter().flat_map(Gd::<SceneTreeTimer>::try_from_instance_id)
        {
            timer.set_time_left(0.0);
        }
    }

    fn shut_down(&self) {
        drop((self.undrawn_skies.take(), self.sky_shaders.take()));
    }
}
