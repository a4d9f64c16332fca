//! Arrays and structs as values.

use crate::types::{Type, list};
use crate::writer::{Value, Writer};

/// An aggregate that holds `ty`, and the indices that lead to it.
pub(super) fn around(w: &Writer<'_>, ty: &Type) -> (Type, Vec<u32>) {
    let (inner, path) = if w.one_in(4) { around(w, ty) } else { (ty.clone(), Vec::new()) };
    let length = w.between(1, 3);
    let index = w.below(length);
    let member = |position| if position == index { inner.clone() } else { w.ty(1) };
    let outer = match w.one_in(3) {
        true => Type::Array(length, inner.clone().into()),
        false => Type::Struct { members: (0..length).map(member).collect(), is_packed: w.one_in(3) },
    };
    (outer, [vec![index], path].concat())
}

/// Like [`around`], if that is worth its time and can be kept in memory.
pub(super) fn small_around(w: &Writer<'_>, ty: &Type) -> Option<(Type, Vec<u32>)> {
    Some(around(w, ty)).filter(|(outer, _)| outer.leaves().len() <= 6 && outer.suits_host_memory())
}

pub(super) fn extract(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    let (outer, path) = small_around(w, ty)?;
    Some(w.emit(ty, format!("extractvalue {}, {}", w.operand(outer), list(path))))
}

pub(super) fn insert(w: &Writer<'_>, ty: &Type) -> Option<Value> {
    let (mut member, mut path) = (ty.clone(), Vec::new());
    while !member.members().is_empty() && (path.is_empty() || w.one_in(2)) {
        let index = w.below(member.members().len() as u32);
        member = member.members().swap_remove(index as usize);
        path.push(index);
    }
    (!path.is_empty())
        .then(|| w.emit(ty, format!("insertvalue {}, {}, {}", w.operand(ty), w.operand(member), list(path))))
}
