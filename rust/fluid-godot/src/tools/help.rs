//! Hands the F1 help to the generator of the written reference.

use godot::prelude::*;

#[derive(GodotClass)]
#[class(no_init, internal, base = Object)]
struct FluidHelp;

#[godot_api]
impl FluidHelp {
    /// The XML that the editor was given, one document a class.
    #[func]
    fn get_documents() -> PackedStringArray {
        godot::docs::__gather_xml_docs().map(|document| GString::from(&document)).collect()
    }
}
