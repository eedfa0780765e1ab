//! What the particles' properties accept, beyond the rules that all nodes share.

use std::ops::RangeInclusive;

use godot::prelude::*;

use crate::base::properties::{Each, Refusal, Rule};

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

    /// Ends that are eased towards each other cross on the way.
    fn settle(&self, value: Vector2, slack: f64) -> Vector2 {
        let Vector2 { x, y } = Each(self.0.clone()).settle(value, slack);
        if x > y && f64::from(x - y) < slack { Vector2::splat(x.midpoint(y)) } else { Vector2::new(x, y) }
    }
}
