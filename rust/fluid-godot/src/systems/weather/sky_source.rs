//! Finds the shader behind a sky material, and compiles it again with the weather's shift at its end.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use godot::classes::{Engine, Material, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use super::system::weather;
use crate::base::owned::Owned;

/// `Material.inspect_native_shader_code` calls `_inspect_shader(rid)` on this group, which is the only way in which
/// Godot gives out the shader of a built-in material.
const VIEWERS: &str = "_native_shader_source_visualizer";
/// The properties by which a built-in sky material chooses among its shaders.
const SWITCHES: [&str; 4] = ["use_debanding", "filter", "sky_cover", "night_sky"];
/// So many graded shaders stay compiled, so that weather that comes and goes compiles nothing.
const KEPT: usize = 4;

/// A built-in material's class and switches.
type Variety = (GString, [bool; 4]);

#[derive(Default)]
pub struct SkyShaders {
    /// Godot keeps these shaders until it quits.
    built_in: HashMap<Variety, Rid>,
    /// By the code that each was made from, the last used first.
    graded: VecDeque<(GString, Rc<Owned>)>,
}

fn variety(material: &Gd<Material>) -> Variety {
    (material.get_class(), SWITCHES.map(|switch| material.get(switch).booleanize()))
}

/// The shader that `material` draws with, which is invalid if it has none. `None` until a [`Question`] is answered.
pub fn shader_of(material: &Gd<Material>) -> Option<Rid> {
    match material.clone().try_cast::<ShaderMaterial>() {
        Ok(material) => Some(material.get_shader().map_or(Rid::Invalid, |shader| shader.get_rid())),
        Err(_) if !material.get_class().ends_with("SkyMaterial") => Some(Rid::Invalid),
        Err(_) => weather().sky_shaders.borrow().built_in.get(&variety(material)).copied(),
    }
}

/// A node's open question for the shader of a built-in material, and the frame in which it was put.
#[derive(Default)]
pub struct Question(Option<(Variety, u64)>);

impl Question {
    /// Asks if the shader is not known. The answer is a deferred call of the node's `_inspect_shader`.
    pub fn ask(&mut self, mut node: Gd<Node>, mut material: Gd<Material>) {
        if self.0.is_some() || shader_of(&material).is_some() {
            return;
        }
        self.0 = Some((variety(&material), Engine::singleton().get_process_frames()));
        // The editor's viewer would open its window.
        let viewers = node.get_tree().get_nodes_in_group(VIEWERS);
        viewers.iter_shared().for_each(|mut viewer| viewer.remove_from_group(VIEWERS));
        node.add_to_group(VIEWERS);
        material.inspect_native_shader_code();
        node.remove_from_group(VIEWERS);
        viewers.iter_shared().for_each(|mut viewer| viewer.add_to_group(VIEWERS));
    }

    pub fn is_overdue(&self) -> bool {
        self.0.as_ref().is_some_and(|(_, asked)| Engine::singleton().get_process_frames() > asked + 2)
    }

    pub fn answer(&mut self, shader: Rid) {
        if let Some((variety, _)) = self.0.take() {
            weather().sky_shaders.borrow_mut().built_in.insert(variety, shader);
        }
    }
}

/// `shader` with `grade.gdshaderinc` applied to its colour, unless it has no `sky()`.
pub fn graded(shader: Rid) -> Option<Rc<Owned>> {
    let mut server = RenderingServer::singleton();
    // The server has the code with its includes and macros resolved.
    let code = server.shader_get_code(shader);
    let weather = weather();
    let kept = &mut weather.sky_shaders.borrow_mut().graded;
    let known = kept.iter().position(|it| it.0 == code).and_then(|index| kept.remove(index));
    let graded = known.map(|it| it.1).or_else(|| {
        let code = with_grade(&code.to_string())?;
        let graded = Owned(server.shader_create());
        server.shader_set_code(graded.0, &code);
        Some(Rc::new(graded))
    })?;
    kept.push_front((code, graded.clone()));
    kept.truncate(KEPT);
    Some(graded)
}

/// Godot allows no `return` in `sky()`, so its last statement always runs.
fn with_grade(code: &str) -> Option<String> {
    let start = code.match_indices("void").map(|(at, _)| at).find(|&at| {
        let name = code[at + "void".len()..].trim_start();
        name.strip_prefix("sky").is_some_and(|rest| rest.trim_start().starts_with('('))
    })?;
    let mut depth = 0;
    let length = code[start..].find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == '}' && depth == 0
    })?;
    let (head, sky, tail) = (&code[..start], &code[start..start + length], &code[start + length..]);
    // What one pass hands to another must be shifted once only.
    let pass = if sky.contains("RADIANCE") { "AT_CUBEMAP_PASS" } else { "true" };
    let grade = include_str!("grade.gdshaderinc");
    Some(format!(
        "{head}\n{grade}{sky}\nif ({pass} && !AT_HALF_RES_PASS && !AT_QUARTER_RES_PASS) \
         {{ COLOR = fluid_weather_grade(COLOR); }}\n{tail}"
    ))
}
