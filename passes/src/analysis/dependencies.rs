//! Orders things after what they depend on.

use std::hash::Hash;

use ir::{Global, Value};
use rustc_hash::FxHashSet;

/// All that `roots` lead to, each after what it leads to unless that closes a cycle.
pub fn post_order<T: Copy + Eq + Hash>(roots: &[T], mut next: impl FnMut(T) -> Vec<T>) -> Vec<T> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut path = vec![(None, Vec::from(roots).into_iter())];
    while let Some((current, rest)) = path.last_mut() {
        match rest.find(|&item| seen.insert(item)) {
            Some(item) => path.push((Some(item), next(item).into_iter())),
            None => {
                order.extend(*current);
                path.pop();
            }
        }
    }
    order
}

/// The variables whose addresses are in the initializer of `variable`.
pub fn mentioned_by(variable: Global<'_>) -> Vec<Global<'_>> {
    variable.initializer().map(mentioned_in).unwrap_or_default()
}

pub(crate) fn mentioned_in(constant: Value<'_>) -> Vec<Global<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![constant]);
    while let Some(constant) = pending.pop() {
        match constant.as_global() {
            Some(global) => found.extend(global.as_function().is_none().then_some(global)),
            None => pending.extend(constant.operands().rev()),
        }
    }
    found
}
