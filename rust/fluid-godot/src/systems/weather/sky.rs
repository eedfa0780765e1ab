//! Makes a shifted double of a Sky and its material. The user's resources are only read.

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::rendering_server::SkyMode;
use godot::classes::sky::{ProcessMode, RadianceSize};
use godot::classes::{Engine, Material, RenderingServer, ShaderMaterial, Sky};
use godot::prelude::*;
use parking_lot::Mutex;

use super::atmosphere::Shift;
use super::sky_source;
use super::system::weather;
use crate::base::owned::Owned;
use crate::base::watch::Watch;

/// What is drawn instead of a Sky.
#[derive(Default)]
pub struct GradedSky {
    dome: Option<Dome>,
    source: Option<SkyShader>,
    replaced: Option<Replaced>,
}

/// The user's sky, while it is not drawn. Godot keeps only the light of a drawn sky current, and catches up over
/// several frames. Dropping this has that light made anew at once.
struct Replaced(Gd<Sky>);

/// A sky of the RenderingServer. It is replaced and never changed.
struct Dome {
    sky: Rc<Owned>,
    settings: (Rid, RadianceSize, ProcessMode),
    /// The count of frames drawn before it was made.
    made_at: i32,
}

/// The shader that the sky's material has.
struct SkyShader {
    shader: Rid,
    /// Hears a user's shader being edited.
    edits: Option<Watch>,
    double: Option<Double>,
}

/// A uniform's name, and the hash of the value that was last copied.
type Uniform = (String, Option<u32>);

struct Double {
    material: Owned,
    _shader: Rc<Owned>,
    uniforms: Arc<Mutex<Vec<Uniform>>>,
    shift: Option<Shift>,
}

impl GradedSky {
    /// The sky to draw for `sky` as it is now, with `shift` on top.
    pub fn follow(&mut self, sky: &Gd<Sky>, shift: Shift) -> Option<Rid> {
        let material = sky.get_material()?;
        // While the shader of a new material is being asked for, the last one's double stays.
        if let Some(shader) = sky_source::shader_of(&material) {
            self.source.take_if(|old| old.shader != shader || old.edits.as_ref().is_some_and(Watch::take));
            let source = self.source.get_or_insert_with(|| SkyShader::new(&material, shader));
            source.double.as_mut()?.follow(material.get_rid(), shift);
        }
        let double = self.source.as_ref()?.double.as_ref()?.material.0;
        let settings = (double, sky.get_radiance_size(), sky.get_process_mode());
        let is_another = self.replaced.take_if(|replaced| replaced.0 != *sky).is_some();
        self.replaced.get_or_insert_with(|| Replaced(sky.clone()));
        self.dome.take_if(|dome| is_another || dome.settings != settings);
        Some(self.dome.get_or_insert_with(|| Dome::new(settings)).sky.0)
    }

    /// Notes that the user's own sky is drawn. The double's light would grow old meanwhile.
    pub fn rest(&mut self) {
        (self.dome, self.replaced) = (None, None);
    }
}

impl Drop for Replaced {
    fn drop(&mut self) {
        let tree = crate::base::engine::scene_tree();
        let Some((mut tree, material)) = tree.zip(self.0.get_material()) else { return };
        let Some(mut timer) = tree.create_timer(f64::INFINITY) else { return };
        let mut server = RenderingServer::singleton();
        server.sky_set_material(self.0.get_rid(), Rid::Invalid);
        server.sky_set_material(self.0.get_rid(), material.get_rid());
        // That is a change, so the sky must outlive the next frame. A timer holds it, as the tree frees those on quitting.
        timer.set_meta("sky", &self.0.to_variant());
        weather().sky_keepers.borrow_mut().push(timer.instance_id());
    }
}

impl Dome {
    fn new(settings: (Rid, RadianceSize, ProcessMode)) -> Self {
        let (mut server, (material, size, mode)) = (RenderingServer::singleton(), settings);
        let sky = Rc::new(Owned(server.sky_create()));
        server.sky_set_radiance_size(sky.0, 32 << size.ord());
        server.sky_set_mode(sky.0, SkyMode::from_ord(mode.ord()));
        server.sky_set_material(sky.0, material);
        Self { sky, settings, made_at: Engine::singleton().get_frames_drawn() }
    }
}

impl Drop for Dome {
    fn drop(&mut self) {
        let now = Engine::singleton().get_frames_drawn();
        let weather = weather();
        let mut skies = weather.undrawn_skies.borrow_mut();
        skies.push((self.made_at, self.sky.clone()));
        skies.retain(|(made_at, _)| *made_at == now);
    }
}

impl SkyShader {
    fn new(material: &Gd<Material>, shader: Rid) -> Self {
        let users = material.clone().try_cast::<ShaderMaterial>().ok().and_then(|it| it.get_shader());
        let edits = users.map(|shader| Watch::new(shader.upcast(), "changed"));
        Self { shader, edits, double: shader.is_valid().then(|| Double::new(shader)).flatten() }
    }
}

impl Double {
    fn new(original: Rid) -> Option<Self> {
        let (mut server, shader) = (RenderingServer::singleton(), sky_source::graded(original)?);
        let mut uniforms = Vec::new();
        for uniform in server.get_shader_parameter_list(original).iter_shared() {
            let name = uniform.get_or_nil("name").to_string();
            let default = server.shader_get_default_texture_parameter(original, &name);
            if default.is_valid() {
                server.shader_set_default_texture_parameter(shader.0, &name, default);
            }
            uniforms.push((name, None));
        }
        let material = Owned(server.material_create());
        server.material_set_shader(material.0, shader.0);
        let gamma = if crate::base::engine::renders_with_device() { 2.2 } else { 1.0 };
        server.material_set_param(material.0, "fluid_weather_gamma", &gamma.to_variant());
        Some(Self { material, _shader: shader, uniforms: Arc::new(Mutex::new(uniforms)), shift: None })
    }

    /// Sends changes only, since each makes Godot light the scene from the sky anew.
    fn follow(&mut self, original: Rid, shift: Shift) {
        let (mut server, double, uniforms) =
            (RenderingServer::singleton(), self.material.0, self.uniforms.clone());
        if self.shift.replace(shift) != Some(shift) {
            let values = Vector4::new(shift.hue, shift.saturation, shift.brightness, shift.strength);
            server.material_set_param(double, "fluid_weather_shift", &values.to_variant());
        }
        // Reading a parameter anywhere else would wait for the render thread.
        server.call_on_render_thread(&Callable::from_sync_fn("fluid_fx_follow_sky", move |_| {
            let mut server = RenderingServer::singleton();
            for (name, copied) in uniforms.lock().iter_mut() {
                let name = StringName::from(name.as_str());
                let value = server.material_get_param(original, &name);
                if copied.replace(value.hash_u32()) != *copied {
                    // Godot 4.4 empties the arrays of a material that is freed, so this must not be the user's own.
                    let list = value.try_to::<AnyArray>().map(|it| it.duplicate_shallow().to_variant());
                    server.material_set_param(double, &name, &list.unwrap_or(value));
                }
            }
        }));
    }
}
