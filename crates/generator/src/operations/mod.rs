//! The operations, by the type of their result. Each guards its own operands, so that any values are safe.
//!
//! `w` is the writer throughout. The order of its calls decides what a seed gives.

mod aggregates;
mod atomics;
mod calls;
mod control;
mod conversions;
mod floats;
mod groups;
mod integers;
mod journeys;
mod masked;
mod memory;
mod nulls;
mod pointers;
mod predicated;
mod reductions;
mod spaces;
mod transfers;
mod vectors;

use crate::types::{Shape, Type};
use crate::writer::{Value, Writer};

/// An operation gives `None`, before it writes anything, if it has no result of that type.
#[derive(Clone, Copy)]
enum Operation {
    Any(fn(&Writer<'_>, &Type) -> Option<Value>),
    /// For the scalars and vectors that pass the test.
    Plain(fn(Shape) -> bool, fn(&Writer<'_>, Shape) -> Option<Value>),
}

use Operation::{Any, Plain};

fn is_any(_: Shape) -> bool {
    true
}

fn is_number(shape: Shape) -> bool {
    !shape.is_pointer()
}

fn is_bool(shape: Shape) -> bool {
    shape == shape.mask()
}

fn is_scalar(shape: Shape) -> bool {
    !shape.is_vector()
}

/// Each with its weight.
const OPERATIONS: &[(u32, Operation)] = &[
    (6, Plain(Shape::is_int, integers::arithmetic)),
    (3, Plain(Shape::is_int, integers::division)),
    (3, Plain(Shape::is_int, integers::shift)),
    (4, Plain(Shape::is_int, integers::bits)),
    (4, Plain(Shape::is_int, integers::extremum_or_saturation)),
    (2, Plain(Shape::is_int, integers::with_overflow)),
    (1, Plain(Shape::is_int, integers::fixed_point)),
    (1, Plain(Shape::is_int, integers::three_way)),
    (1, Plain(Shape::is_int, integers::hint)),
    (20, Plain(is_bool, integers::comparison)),
    (6, Plain(Shape::is_float, floats::arithmetic)),
    (5, Plain(Shape::is_float, floats::unary)),
    (4, Plain(Shape::is_float, floats::extremum)),
    (3, Plain(Shape::is_float, floats::parts)),
    (2, Plain(Shape::is_float, floats::product_and_sum)),
    (1, Plain(Shape::is_float, floats::constrained)),
    (10, Plain(is_bool, floats::comparison)),
    (4, Plain(Shape::is_int, conversions::resize)),
    (3, Plain(Shape::is_int, conversions::float_to_int)),
    (4, Plain(Shape::is_float, conversions::int_to_float)),
    (3, Plain(Shape::is_float, conversions::float_to_float)),
    (4, Plain(is_number, conversions::bitcast)),
    (8, Plain(Shape::is_pointer, pointers::address)),
    (3, Plain(is_bool, pointers::comparison)),
    (2, Plain(is_scalar, vectors::extract)),
    (3, Plain(Shape::is_vector, vectors::insert)),
    (3, Plain(Shape::is_vector, vectors::shuffle)),
    (3, Plain(Shape::is_vector, vectors::rearrange)),
    (2, Plain(Shape::is_vector, vectors::select)),
    (2, Plain(Shape::is_vector, vectors::lane_numbers)),
    (1, Plain(Shape::is_vector, vectors::matrix)),
    (3, Plain(is_scalar, reductions::reduce)),
    (1, Plain(is_scalar, reductions::search)),
    (2, Plain(Shape::is_vector, predicated::lanewise)),
    (1, Plain(is_scalar, predicated::reduce)),
    (3, Plain(Shape::is_vector, masked::access)),
    (4, Plain(is_any, atomics::access)),
    (1, Plain(is_any, transfers::transfer)),
    (1, Any(aggregates::extract)),
    (3, Any(aggregates::insert)),
    (3, Any(memory::round_trip)),
    (2, Any(memory::initialized)),
    (1, Any(control::select)),
    (1, Any(control::branch)),
    (1, Any(control::switch)),
    (1, Any(control::repeat)),
    (1, Any(control::tangle)),
    (1, Any(control::call)),
    (1, Any(calls::recursion)),
    (1, Any(calls::variadic)),
    (1, Any(calls::indirect)),
    (2, Any(nulls::test)),
    (2, Any(spaces::access)),
    (8, Any(groups::exchange)),
    (3, Any(groups::count)),
    (6, Any(groups::rounds)),
    (12, Any(groups::trap)),
];

pub(crate) fn compute(writer: &Writer<'_>, ty: &Type) -> Value {
    let weighted: Vec<_> =
        OPERATIONS.iter().flat_map(|&(weight, operation)| (0..weight).map(move |_| operation)).collect();
    loop {
        let result = match writer.pick(&weighted) {
            Any(write) => write(writer, ty),
            Plain(fits, write) => {
                ty.shape().filter(|&shape| fits(shape)).and_then(|shape| write(writer, shape))
            }
        };
        if let Some(value) = result {
            return value;
        }
    }
}
