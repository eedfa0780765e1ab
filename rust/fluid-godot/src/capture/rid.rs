//! Owners of RenderingServer objects, and the captures' shaders.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::{RenderingServer, Shader};
use godot::prelude::*;

/// A RenderingServer object. Dropping it frees it.
pub struct Owned(pub Rid);

/// The code of a canvas shader.
pub type Code = &'static str;

thread_local! {
    static SHADERS: RefCell<HashMap<Code, Gd<Shader>>> = RefCell::default();
}

pub fn shut_down() {
    SHADERS.take();
}

impl Owned {
    /// A canvas item that is drawn exactly where it is put, also under physics interpolation.
    pub fn item(parent: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let item = server.canvas_item_create();
        server.canvas_item_set_interpolated(item, false);
        server.canvas_item_set_parent(item, parent);
        Self(item)
    }

    pub fn material(code: Code) -> Self {
        let compile = || {
            let mut shader = Shader::new_gd();
            shader.set_code(code);
            shader
        };
        let shader = SHADERS.with_borrow_mut(|shaders| shaders.entry(code).or_insert_with(compile).get_rid());
        let mut server = RenderingServer::singleton();
        let material = server.material_create();
        server.material_set_shader(material, shader);
        Self(material)
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}
