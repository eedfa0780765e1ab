//! Array and dictionary properties that take what GDScript gives, typed or not, as Godot's own do.

use std::ops::Deref;

use godot::builtin::AnyDictionary;
use godot::meta::Element;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

use super::{Refusal, Rule};

/// A property that reads as an `Array<T>`. Its rule is [`Items`].
#[derive(Debug)]
pub struct List<T: Element> {
    items: Array<T>,
    /// The first item that was given and is no `T`.
    misfit: Option<Variant>,
}

/// What the setter of a [`List`] is given. It is declared as an `Array<T>`, and may be any array.
#[derive(Debug)]
pub struct Given<T: Element>(List<T>);

/// Accepts a [`List`] whose items are all of the kind that this names, in the plural.
pub struct Items(pub &'static str);

impl<T: Element> Rule<List<T>> for Items {
    fn check(&self, list: &List<T>) -> Result<(), Refusal> {
        let Some(misfit) = &list.misfit else { return Ok(()) };
        let kind = match misfit.try_to::<Gd<Object>>() {
            Ok(object) => object.get_class(),
            Err(_) => godot::global::type_string(misfit.get_type().ord().into()),
        };
        Err(("wrong type", format!("cannot hold an item of type {kind}. Give it an array of {}.", self.0)))
    }
}

impl<T: Element> From<Array<T>> for List<T> {
    fn from(items: Array<T>) -> Self {
        Self { items, misfit: None }
    }
}

impl<T: Element> From<Given<T>> for List<T> {
    fn from(given: Given<T>) -> Self {
        given.0
    }
}

impl<T: Element> Deref for List<T> {
    type Target = Array<T>;

    fn deref(&self) -> &Array<T> {
        &self.items
    }
}

impl<T: Element> GodotConvert for List<T> {
    type Via = Array<T>;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> Var for List<T> {
    type PubType = Given<T>;

    fn var_get(field: &Self) -> Array<T> {
        field.items.clone()
    }

    fn var_set(field: &mut Self, value: Array<T>) {
        *field = value.into();
    }

    fn var_pub_get(field: &Self) -> Given<T> {
        Given(field.items.clone().into())
    }

    fn var_pub_set(field: &mut Self, value: Given<T>) {
        *field = value.0;
    }
}

impl<T: Element> Export for List<T> {}

impl<T: Element> GodotConvert for Given<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> FromGodot for Given<T> {
    /// An array of the right type is shared with the script, and any other is copied.
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        let copy =
            |other: AnyArray| other.iter_shared().map(|item| item.try_to_relaxed().or(Err(item))).collect();
        Ok(Self(match array.try_cast_array().or_else(copy) {
            Ok(items) => items.into(),
            Err(misfit) => List { items: Array::new(), misfit: Some(misfit) },
        }))
    }
}

/// A property that holds a dictionary with keys and values of any type.
#[derive(Clone, GodotConvert, Var, Export)]
#[godot(transparent)]
pub struct Table(pub AnyDictionary);

impl From<VarDictionary> for Table {
    fn from(entries: VarDictionary) -> Self {
        Self(entries.upcast_any_dictionary())
    }
}

impl Default for Table {
    fn default() -> Self {
        VarDictionary::new().into()
    }
}
