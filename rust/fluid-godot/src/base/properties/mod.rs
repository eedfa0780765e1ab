//! Declares a node or a resource whose exported properties refuse bad values.

mod collections;

use std::ops::RangeInclusive;

use godot::prelude::*;

pub use self::collections::{Items, List, Table};

/// Why a value is refused: a name for the kind of fault, and what to say after the property's name.
pub type Refusal = (&'static str, String);

/// What a property accepts.
pub trait Rule<T> {
    /// Whether the value decides which other properties the inspector shows.
    const IS_MODE: bool = false;

    fn check(&self, value: &T) -> Result<(), Refusal>;

    /// The value, or the limit that it passes by less than `slack`.
    fn settle(&self, value: T, _slack: f64) -> T {
        value
    }
}

/// Any value of its type.
pub struct Any;

/// A flag that shows or hides other properties.
pub struct Switch;

/// An enum of so many values.
pub struct Choices(pub i64);

/// A vector or colour with every component in a range.
pub struct Each(pub RangeInclusive<f64>);

/// Positions and sizes stay below this many pixels, where 32 bits still resolve one.
pub const FAR: f64 = 1e7;

/// The brightest component of an ink's colour. With the highest density it still fits a half float.
pub const MAX_COLOR: f64 = 64.0;
/// The values of a layer or mask property.
pub const LAYERS: RangeInclusive<i64> = 0..=u32::MAX as i64;
/// A tween that eases to a limit swings past it. Under this share of the inspector's range, that is no fault.
const OVERSHOOT: f64 = 0.25;

/// The range that stands in for the inspector's where it has no slider. It is that of a colour's channels.
pub const NO_SLIDER: f64 = 1.0;

impl<T> Rule<T> for Any {
    fn check(&self, _: &T) -> Result<(), Refusal> {
        Ok(())
    }
}

impl Rule<bool> for Switch {
    const IS_MODE: bool = true;

    fn check(&self, _: &bool) -> Result<(), Refusal> {
        Ok(())
    }
}

impl Rule<i64> for Choices {
    const IS_MODE: bool = true;

    fn check(&self, value: &i64) -> Result<(), Refusal> {
        (0..=self.0 - 1).check(value)
    }
}

fn check_all(
    range: &RangeInclusive<f64>,
    parts: &[f64],
    value: &dyn std::fmt::Display,
) -> Result<(), Refusal> {
    let Some(part) = parts.iter().find(|part| !range.contains(part)) else { return Ok(()) };
    let kind = match part {
        part if part.is_nan() => "not a number",
        part if part.is_infinite() => "infinite",
        part if part < range.start() => "too low",
        _ => "too high",
    };
    Err((kind, format!("cannot be {value}. Give it a value from {} to {}.", range.start(), range.end())))
}

impl Rule<f64> for RangeInclusive<f64> {
    fn check(&self, value: &f64) -> Result<(), Refusal> {
        check_all(self, &[*value], value)
    }

    fn settle(&self, value: f64, slack: f64) -> f64 {
        let nearest = value.clamp(*self.start(), *self.end());
        if (value - nearest).abs() < slack { nearest } else { value }
    }
}

impl Rule<i64> for RangeInclusive<i64> {
    fn check(&self, value: &i64) -> Result<(), Refusal> {
        check_all(&(*self.start() as f64..=*self.end() as f64), &[*value as f64], value)
    }

    fn settle(&self, value: i64, slack: f64) -> i64 {
        let nearest = value.clamp(*self.start(), *self.end());
        if (value.abs_diff(nearest) as f64) < slack { nearest } else { value }
    }
}

impl Each {
    fn settle_all<const N: usize>(&self, parts: [f32; N], slack: f64) -> [f32; N] {
        parts.map(|part| {
            let settled = self.0.settle(part.into(), slack);
            // A limit that 32 bits cannot hold is rounded into the range.
            match settled as f32 {
                low if settled == *self.0.start() && f64::from(low) < settled => low.next_up(),
                high if settled == *self.0.end() && f64::from(high) > settled => high.next_down(),
                part => part,
            }
        })
    }
}

impl Rule<Vector2> for Each {
    fn check(&self, value: &Vector2) -> Result<(), Refusal> {
        check_all(&self.0, &[value.x.into(), value.y.into()], value)
    }

    fn settle(&self, value: Vector2, slack: f64) -> Vector2 {
        Vector2::from_array(self.settle_all(value.to_array(), slack))
    }
}

impl Rule<Vector3> for Each {
    fn check(&self, value: &Vector3) -> Result<(), Refusal> {
        check_all(&self.0, &value.to_array().map(f64::from), value)
    }

    fn settle(&self, value: Vector3, slack: f64) -> Vector3 {
        Vector3::from_array(self.settle_all(value.to_array(), slack))
    }
}

/// The range is that of its corner. Its sides go from 0 to the range's end.
impl Rule<Aabb> for Each {
    fn check(&self, value: &Aabb) -> Result<(), Refusal> {
        self.check(&value.position)?;
        Each(0.0..=*self.0.end()).check(&value.size)
    }

    fn settle(&self, value: Aabb, slack: f64) -> Aabb {
        Aabb::new(self.settle(value.position, slack), Each(0.0..=*self.0.end()).settle(value.size, slack))
    }
}

impl Rule<Rect2> for Each {
    fn check(&self, value: &Rect2) -> Result<(), Refusal> {
        self.check(&value.position)?;
        Each(0.0..=*self.0.end())
            .check(&value.size)
            .map_err(|(kind, message)| (kind, format!("has a size that {message}")))
    }
}

impl Rule<Vector2i> for Each {
    fn check(&self, value: &Vector2i) -> Result<(), Refusal> {
        check_all(&self.0, &[value.x.into(), value.y.into()], value)
    }

    fn settle(&self, value: Vector2i, slack: f64) -> Vector2i {
        Vector2i::from_array(value.to_array().map(|part| self.0.settle(f64::from(part), slack) as i32))
    }
}

impl Rule<Color> for Each {
    fn check(&self, value: &Color) -> Result<(), Refusal> {
        check_all(&self.0, &[value.r, value.g, value.b, value.a].map(f64::from), value)
    }

    fn settle(&self, value: Color, slack: f64) -> Color {
        let [r, g, b, a] = self.settle_all([value.r, value.g, value.b, value.a], slack);
        Color { r, g, b, a }
    }
}

/// The value to keep, if `rule` accepts it, and whether the property is a mode. `slider` is the length of its
/// range in the inspector.
pub fn judge<T, R: Rule<T>>(rule: R, slider: f64, value: T) -> Result<(T, bool), Refusal> {
    let settled = rule.settle(value, OVERSHOOT * slider);
    rule.check(&settled).map(|()| (settled, R::IS_MODE))
}

/// The length of the inspector's range, from a property's attributes, each in brackets.
macro_rules! slider {
    () => { $crate::base::properties::NO_SLIDER };
    ([export(range = ($low:expr, $high:expr $(, $($options:tt)*)?))] $($others:tt)*) => { $high - $low };
    ($other:tt $($others:tt)*) => { $crate::base::properties::slider!($($others)*) };
}
pub(crate) use slider;

/// A class of `checked_class!`, whose properties can be asked about by name.
pub trait Checked: GodotClass {
    /// The value that a property starts with.
    fn default_of(property: &str) -> Variant;

    /// What to say after the property's name if it would refuse `value`.
    fn accepts(property: &str, value: &Variant) -> Result<(), String>;
}

/// Judges a value of any type.
pub fn judge_variant<T, R: Rule<T>>(rule: R, slider: f64, value: &Variant) -> Result<(), String>
where
    T: Var<PubType: FromGodot + Into<T>>,
{
    let mistyped = |_| format!("cannot be {value}. Give it a value of the property's own type.");
    let given: T::PubType = value.try_to().map_err(mistyped)?;
    judge(rule, slider, given.into()).map(drop).map_err(|(_, message)| message)
}

/// Declares a Godot class. Each property is `name: Type = default => rule;` under gdext's own attributes.
///
/// Its setter keeps the old value, and reports it once, when the rule refuses the new one. Otherwise it
/// calls the class's `fn changed(&mut self, property: &str)`. `state` holds the fields that are not
/// exported, and `api` the signals and constants, which gdext wants in the same block as the setters.
/// After a rule, `, get = method` names a getter that would hide one of Godot's, and `, names = text` gives the
/// inspector the choices of an enum that the shaders declare.
macro_rules! checked_class {
    (
        $(#[$($class_attribute:tt)*])*
        pub struct $class:ident: $base:ident {
            $( $(#[$($attribute:tt)*])* $name:ident: $type:ty = $default:expr => $rule:expr $(, get = $getter:ident)? $(, names = $names:expr)?; )*
        }
        state { $($state:tt)* }
        api { $($api:tt)* }
    ) => {
        pastey::paste! {
            #[derive(GodotClass)]
            $(#[$($class_attribute)*])*
            #[class(tool, init, base = $base)]
            pub struct $class {
                $(
                    $(#[$($attribute)*])*
                    #[var(set $(, get = $getter)? $(, hint = ENUM, hint_string = $names)?)]
                    #[init(val = $default)]
                    $name: $type,
                )*
                diagnostics: $crate::base::diagnostics::Diagnostics,
                base: Base<$base>,
                $($state)*
            }

            impl $crate::base::properties::Checked for $class {
                fn default_of(property: &str) -> Variant {
                    match property {
                        $( stringify!($name) => <$type as Var>::var_get(&$default).to_variant(), )*
                        _ => Variant::nil(),
                    }
                }

                fn accepts(property: &str, value: &Variant) -> Result<(), String> {
                    match property {
                        $( stringify!($name) => $crate::base::properties::judge_variant::<$type, _>(
                            $rule,
                            $crate::base::properties::slider!($([$($attribute)*])*),
                            value,
                        ), )*
                        _ => Err("is no property.".into()),
                    }
                }
            }

            #[godot_api]
            impl $class {
                $(
                    #[func]
                    fn [<set_ $name>](&mut self, value: <$type as Var>::PubType) {
                        let slider = $crate::base::properties::slider!($([$($attribute)*])*);
                        match $crate::base::properties::judge::<$type, _>($rule, slider, value.into()) {
                            Ok((value, is_mode)) => {
                                let old = std::mem::replace(&mut self.$name, value);
                                self.changed(stringify!($name));
                                $crate::base::properties::let_go(self, old);
                                $crate::base::properties::show_change(self, is_mode);
                            }
                            Err((kind, message)) => self.diagnostics.report_on(&self.to_gd().upcast(), stringify!($name), kind, message),
                        }
                    }
                )*
                $($api)*
            }
        }
    };
}
pub(crate) use checked_class;

/// Drops a value while scripts and the engine may call the node, as they do when a resource with a script is freed.
pub fn let_go<T: godot::obj::WithBaseField, V>(object: &mut T, value: V) {
    if std::mem::needs_drop::<V>() {
        let _reentrant = object.base_mut();
        drop(value);
    }
}

/// Has a resource emit `changed`, and brings the editor's warnings, gizmo and inspector up to date with a property.
pub fn show_change<T>(object: &mut T, is_mode: bool)
where
    T: godot::obj::WithBaseField<Base: Inherits<Object>>,
{
    let is_editor = godot::classes::Engine::singleton().is_editor_hint();
    if !(is_editor || T::inherits::<Resource>()) {
        return;
    }
    let base = object.base_mut();
    let mut object = base.clone().upcast::<Object>();
    match_class! { object.clone(),
        mut node @ Node => node.update_configuration_warnings(),
        mut resource @ Resource => resource.emit_changed(),
    }
    if is_mode && is_editor {
        object.notify_property_list_changed();
    }
    if let Ok(mut item) = object.try_cast::<godot::classes::CanvasItem>() {
        item.queue_redraw();
    }
}

/// Takes a property out of the inspector if the node's mode ignores it. It is still saved.
pub fn hide_if(property: &mut godot::register::info::PropertyInfo, ignores: impl Fn(&str) -> bool) {
    use godot::obj::EngineBitfield;
    use godot::register::info::PropertyUsageFlags as Usage;
    if property.usage.is_set(Usage::EDITOR) && ignores(&property.property_name.to_string()) {
        property.usage = Usage::from_ord(property.usage.ord() & !Usage::EDITOR.ord());
    }
}

/// Leaves a property out of the inspector and of saved scenes if the node's script has a variable of its name.
/// Godot would save the variable's value for both.
pub fn yield_to_script(property: &mut godot::register::info::PropertyInfo, node: &godot::classes::Object) {
    use godot::obj::EngineBitfield;
    use godot::register::info::PropertyUsageFlags as Usage;
    let Some(script) = node.get_script().filter(|_| !property.usage.is_set(Usage::SCRIPT_VARIABLE)) else {
        return;
    };
    let name = property.property_name.to_string();
    if script.get_script_property_list().iter_shared().any(|it| it.get_or_nil("name").to_string() == name) {
        property.usage = Usage::NONE;
    }
}
