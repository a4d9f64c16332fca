//! Defines the functions of C's library that a compiler calls unasked: `memcmp`, `bcmp` and `strlen`.
//!
//! Rust compares slices with them, and LLVM makes them out of loops and comparisons. No driver has to supply them.
//!
//! ```text
//! declare i32 @memcmp(ptr, ptr, i64)   →   define internal i32 @memcmp(ptr, ptr, i64) { a loop over bytes }
//! ```

use ir::{Function, Instruction, IntPredicate, Linkage, Type, TypeKind, Value};

use crate::session::Session;

/// Does nothing to a function that is unused, defined, or has other types than C gives it.
pub(super) fn define<'c>(session: &Session<'c>, function: Function<'c>) {
    let (signature, size) = (function.signature(), session.layout.size_type());
    if !function.is_declaration() || !function.is_used() || signature.is_variadic() {
        return;
    }
    let is_pointer = |ty: Type<'c>| ty.kind() == TypeKind::Pointer;
    match (function.name().as_str(), &signature.parameters()[..]) {
        ("memcmp" | "bcmp", &[left, right, length])
            if is_pointer(left)
                && is_pointer(right)
                && length == size
                && signature.result() == session.int(32) =>
        {
            compare(session, begin(session, function))
        }
        ("strlen", &[text]) if is_pointer(text) && signature.result() == size => {
            measure(session, begin(session, function))
        }
        _ => {}
    }
}

/// Replaces the declaration, whose debug info would not suit a body. Returns the `ret`, which is all that body has.
fn begin<'c>(session: &Session<'c>, declaration: Function<'c>) -> Instruction<'c> {
    let function = declaration.sibling(declaration.signature());
    function.take_name(declaration.value());
    session.replace_global(*declaration, function.value());
    function.set_linkage(Linkage::Internal);
    session.position_at_end(function.add_block("entry"));
    let end = session.ret(Some(function.signature().result().zero()));
    session.position_before(end);
    end
}

fn byte_at<'c>(session: &Session<'c>, base: Value<'c>, index: Value<'c>) -> Value<'c> {
    *session.load(session.int(8), session.offset(base, index), 1)
}

fn compare<'c>(session: &Session<'c>, end: Instruction<'c>) {
    let parameters: Vec<_> = end.function().parameters().collect();
    let (length, zero) = (parameters[2], session.i32(0));
    let first_difference = |before| {
        let [_, difference] = session.repeat_while(before, [session.size(0), zero], |[index, _]| {
            let [left, right] = [parameters[0], parameters[1]]
                .map(|base| session.zext_or_trunc(byte_at(session, base, index), zero.ty()));
            let (next, difference) = (session.add(index, session.size(1)), session.sub(left, right));
            let has_more = session.icmp(IntPredicate::Ult, next, length);
            ([next, difference], session.and(session.is_zero(difference), has_more))
        });
        Some(difference)
    };
    let result = session.choose(end, session.is_not_zero(length), first_difference, |_| Some(zero));
    end.set_operand(0, result.expect("both arms have a value"));
}

fn measure<'c>(session: &Session<'c>, end: Instruction<'c>) {
    let text = end.function().parameters().next().expect("the text");
    let [past_end] = session.repeat_while(end, [session.size(0)], |[index]| {
        ([session.add(index, session.size(1))], session.is_not_zero(byte_at(session, text, index)))
    });
    end.set_operand(0, session.sub(past_end, session.size(1)));
}
