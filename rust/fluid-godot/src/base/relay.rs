//! Calls a Rust closure when a signal is emitted.
//!
//! gdext can connect a closure itself, but it warns of every such connection when the editor quits or reloads the
//! library. A method of an object is safe from that.

use godot::prelude::*;

/// A connection. It ends when it is dropped, and does not keep the emitter alive.
pub struct Relay {
    _listener: Gd<FluidSignalRelay>,
}

type Handler = dyn Fn(Variant) + Send + Sync;

#[derive(GodotClass)]
#[class(tool, no_init, internal, base = RefCounted)]
struct FluidSignalRelay {
    handler: Box<Handler>,
}

#[godot_api]
impl FluidSignalRelay {
    #[func]
    fn _relay(&self) {
        (self.handler)(Variant::nil());
    }

    #[func]
    fn _relay_argument(&self, argument: Variant) {
        (self.handler)(argument);
    }
}

impl Relay {
    /// For a signal without arguments.
    pub fn new(
        emitter: &Gd<impl Inherits<Object>>,
        signal: &str,
        handler: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self::connect(emitter.clone().upcast(), signal, "_relay", Box::new(move |_| handler()))
    }

    /// For a signal with one argument.
    pub fn with_argument<T: FromGodot>(
        emitter: &Gd<impl Inherits<Object>>,
        signal: &str,
        handler: impl Fn(T) + Send + Sync + 'static,
    ) -> Self {
        Self::connect(
            emitter.clone().upcast(),
            signal,
            "_relay_argument",
            Box::new(move |it| handler(it.to())),
        )
    }

    /// For a callback of a server. The callable does nothing once the relay is dropped.
    pub fn for_callback(handler: impl Fn() + Send + Sync + 'static) -> (Self, Callable) {
        let listener = Gd::from_object(FluidSignalRelay { handler: Box::new(move |_| handler()) });
        (Self { _listener: listener.clone() }, listener.callable("_relay"))
    }

    fn connect(mut emitter: Gd<Object>, signal: &str, method: &str, handler: Box<Handler>) -> Self {
        let listener = Gd::from_object(FluidSignalRelay { handler });
        emitter.connect(signal, &listener.callable(method));
        Self { _listener: listener }
    }
}
