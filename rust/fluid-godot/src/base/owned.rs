//! Owners of RenderingServer objects, and the shaders that are built from our own text.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::{RenderingServer, Shader};
use godot::prelude::*;

/// A RenderingServer object. Dropping it frees it.
pub struct Owned(pub Rid);

/// The code of a shader. It is part of the library, so that no file has to be found or exported.
pub type Code = &'static str;

thread_local! {
    static SHADERS: RefCell<HashMap<String, Gd<Shader>>> = RefCell::default();
}

pub fn free_shaders() {
    SHADERS.take();
}

/// The shader of this code, which is compiled once.
pub fn shader(code: &str) -> Rid {
    let compile = || {
        let mut shader = Shader::new_gd();
        shader.set_code(code);
        shader
    };
    SHADERS.with_borrow_mut(|shaders| shaders.entry(code.into()).or_insert_with(compile).get_rid())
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

    pub fn material(code: &str) -> Self {
        let mut server = RenderingServer::singleton();
        let material = server.material_create();
        server.material_set_shader(material, shader(code));
        Self(material)
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}
