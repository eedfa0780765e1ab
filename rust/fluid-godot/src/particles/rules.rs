//! What the particles' properties accept, beyond the rules that all nodes share.

use std::ops::RangeInclusive;

use godot::prelude::*;

use crate::properties::{Each, Refusal, Rule};

/// A range with an open end: a value just beyond it is refused, and not taken for a rounding error.
pub struct Strictly(pub RangeInclusive<f64>);

/// A `Vector2` that is a least and a greatest value.
pub struct Span(pub RangeInclusive<f64>);

/// Any value. Having one shows or hides other properties.
pub struct Reveals;

impl<T> Rule<T> for Reveals {
    const IS_MODE: bool = true;

    fn check(&self, _: &T) -> Result<(), Refusal> {
        Ok(())
    }
}

impl Rule<f64> for Strictly {
    fn check(&self, value: &f64) -> Result<(), Refusal> {
        self.0.check(value)
    }
}

impl Rule<Vector2> for Span {
    fn check(&self, value: &Vector2) -> Result<(), Refusal> {
        Each(self.0.clone()).check(value)?;
        if value.x > value.y {
            return Err((
                "reversed",
                format!("cannot be {value}. Put the least value in x and the greatest in y."),
            ));
        }
        Ok(())
    }
}
