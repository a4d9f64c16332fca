//! Rewrites `printf` as OpenCL.std's, whose format and strings must be literals in constant memory.
//!
//! ```text
//! printf(ptr @format, i32 %n)   →  __spirv_ocl_printf(ptr addrspace(2) @format.constant, i32 %n)
//! printf(ptr %passed)           →  if %passed == @one: printf(@one.constant), else …
//! printf("<%s>", ptr %buffer)   →  printf("<");  one printf("%c") for each letter;  printf(">")
//! ```
//!
//! `choices` finds the literals that a pointer may be. With those a line is still printed at once, and cannot be mixed
//! with another work-item's. `format` reads the conversions.

pub(crate) mod choices;
pub(crate) mod format;

use builtins::friendly::{Friendly, extended_name};
use builtins::opencl::Builtin;
use builtins::space::CONSTANT;
use builtins::{Number, Signature};
use ir::{Instruction, IntPredicate, Opcode, Value};
use module::Diagnostic;
use module::requirements::RELAXED_PRINTF;
use module::spirv::Capability;
use module::spirv::OpenclStd100Op as Std;

use self::choices::{Choices, Literal, Rest};
use self::format::{Amount, conversions};
use crate::analysis::call_graph::has_kernel;
use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::runtime::library::{self, Wish};
use crate::session::{Outcome, Session, place_of};
use crate::support::addresses::base_of;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`printf`, to calls whose strings are literals in constant memory",
    triggers: &[
        Trigger::OpenCl(|_, builtin| is(builtin)),
        Trigger::Friendly(|site, meaning| applies(site.config, meaning, site.instruction)),
    ],
    ..Pass::new("spirv-printf", Phase::Calls, Body::Each(rewrite))
};

pub(crate) fn is(builtin: Builtin) -> bool {
    matches!(builtin, Builtin::Extended(instructions) if instructions.signed == Std::printf)
}

/// Whether a `__spirv_` call is a printf with a string that the target cannot reach.
fn applies(config: &Config, meaning: Friendly, call: Instruction<'_>) -> bool {
    if !matches!(meaning, Friendly::Extended(Std::printf)) || config.target.has(RELAXED_PRINTF) {
        return false;
    }
    let arguments = call.arguments();
    let format = arguments.first().and_then(|format| Literal::whole(*format)).map(Literal::bytes);
    let strings = conversions(&format.unwrap_or_default()).into_iter().filter(|own| own.letter == b's');
    let mut pointers = strings.map(|own| own.argument).chain([0]).filter_map(|at| arguments.get(at));
    pointers.any(|pointer| pointer.ty().is_pointer() && pointer.ty().space() != CONSTANT)
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let status = Printer { session, old }.print(old, &old.arguments())?;
    session.position_before(old);
    Ok(if old.ty().is_int() { session.sext_or_trunc(status, old.ty()) } else { status }.into())
}

struct Printer<'a, 'c> {
    session: &'a Session<'c>,
    old: Instruction<'c>,
}

type Status<'c> = Result<Value<'c>, Diagnostic>;

impl<'c> Printer<'_, 'c> {
    /// Builds before `next`.
    fn print(&self, next: Instruction<'c>, given: &[Value<'c>]) -> Status<'c> {
        let session = self.session;
        session.position_before(next);
        let arguments: Vec<_> =
            given.iter().map(|&it| in_constant_memory(session, it).unwrap_or(it)).collect();
        let is_literal = |value: Value<'c>| Literal::at(session, value).is_some();
        if session.config.target.has(RELAXED_PRINTF) {
            return Ok(self.call(&arguments));
        }
        let Some(format) = Literal::at(session, arguments[0]).map(Literal::bytes) else {
            return self.choose_format(next, &arguments);
        };
        let mut open: Vec<_> =
            conversions(&format).iter().filter(|own| own.letter == b's').map(|own| own.argument).collect();
        open.retain(|&at| arguments.get(at).is_some_and(|&it| it.ty().is_pointer() && !is_literal(it)));
        if open.is_empty() {
            return Ok(self.call(&arguments));
        }
        let choices = Choices::of(session, open.iter().map(|&at| arguments[at]).collect());
        self.choose(next, &arguments, &open, &choices, &|next| {
            self.spell_out(next, &format, &arguments, &open)
        })
    }

    fn choose_format(&self, next: Instruction<'c>, arguments: &[Value<'c>]) -> Status<'c> {
        let (session, mut choices) = (self.session, Choices::of(self.session, vec![arguments[0]]));
        // Only a driver that formats the text itself can follow the pointer.
        let is_followed =
            arguments[0].ty().space() == CONSTANT && session.config.target.can(Capability::Kernel);
        if choices.rest != Rest::Nothing && is_followed {
            return Ok(self.call(arguments));
        }
        if choices.rest == Rest::Unknown {
            choices.guess(session, |text| format::suits(text, arguments));
        }
        if choices.rest == Rest::Written || choices.known.is_empty() && choices.rest != Rest::Nothing {
            return Err(Diagnostic::needs_extension(
                "printf with a format that is no constant string",
                RELAXED_PRINTF,
            ));
        }
        if choices.rest == Rest::Unknown || choices.rest == Rest::Outside && !has_kernel(session.module) {
            let cause = "this printf fails unless its format is one of the module's constant strings";
            session.warn(Diagnostic::warning(cause).at(place_of(self.old)));
        }
        self.choose(next, arguments, &[0], &choices, &|_| Ok(session.int(32).int(-1)))
    }

    /// Prints with whichever literals the arguments at the positions `open` are, or else by `otherwise`.
    fn choose(
        &self,
        next: Instruction<'c>,
        arguments: &[Value<'c>],
        open: &[usize],
        choices: &Choices<'c>,
        otherwise: &dyn Fn(Instruction<'c>) -> Status<'c>,
    ) -> Status<'c> {
        let session = self.session;
        let with = |literals: &[Literal<'c>], end| {
            let mut arguments = arguments.to_vec();
            open.iter().zip(literals).for_each(|(&at, literal)| arguments[at] = literal.address(session));
            self.print(end, &arguments)
        };
        let (tested, last) = match (choices.rest, choices.known.split_last()) {
            (Rest::Nothing, Some((last, others))) => (others, Some(last)),
            _ => (&choices.known[..], None),
        };
        let finish = |end| last.map_or_else(|| otherwise(end), |literals| with(literals, end));
        if tested.is_empty() {
            return finish(next);
        }
        let (join, mut arms) = (session.split_before(next), Vec::new());
        for literals in tested {
            let is_same = |(&at, literal): (&usize, &Literal<'c>)| {
                let address = session.reinterpret(literal.address(session), arguments[at].ty());
                session.icmp(IntPredicate::Eq, arguments[at], address)
            };
            let tests: Vec<_> = open.iter().zip(literals).map(is_same).collect();
            let [found, onward] = ["found", "onward"].map(|name| session.block_before(join, name));
            let all = tests.into_iter().reduce(|left, right| session.and(left, right)).expect("a pointer");
            session.branch_if(all, found, onward);
            session.position_at_end(found);
            arms.push((Some(literals), session.branch(join)));
            session.position_at_end(onward);
        }
        arms.push((None, session.branch(join)));
        let statuses =
            arms.iter().map(|&(literals, end)| literals.map_or_else(|| finish(end), |own| with(own, end)));
        let statuses: Vec<_> = statuses.collect::<Result<_, _>>()?;
        session.position_before(next);
        let status = session.phi(session.int(32));
        statuses.into_iter().zip(arms).for_each(|(own, (_, end))| status.add_incoming(own, end.block()));
        Ok(*status)
    }

    /// Prints the strings at the positions `open` letter by letter, and what stands between them piece by piece.
    fn spell_out(
        &self,
        next: Instruction<'c>,
        format: &[u8],
        arguments: &[Value<'c>],
        open: &[usize],
    ) -> Status<'c> {
        let session = self.session;
        session.position_before(next);
        let (mut status, mut start, mut first_argument) = (session.i32(0), 0, 1);
        let mut print_piece = |text: &[u8], values: &[Value<'c>]| {
            if !text.is_empty() {
                let piece =
                    session.constant_variable("format.piece", session.context.bytes(&[text, &[0]].concat()));
                status = session.or(status, self.call(&[&[*piece], values].concat()));
            }
        };
        for own in
            conversions(format).into_iter().filter(|own| own.letter == b's' && open.contains(&own.argument))
        {
            print_piece(&format[start..own.text.start], &arguments[first_argument..own.first_argument]);
            let number = |amount| match amount {
                Amount::Fixed(number) => session.int(32).int(number),
                Amount::Argument(at) => session.reinterpret(arguments[at], session.int(32)),
            };
            let (text, mut width) = (arguments[own.argument], number(own.width));
            if own.pads_after {
                width = session.select(session.is_negative(width), width, session.neg(width));
            }
            session.call(self.letter_printer(text.ty())?, &[text, width, number(own.precision)]);
            (start, first_argument) = (own.text.end, own.argument + 1);
        }
        print_piece(&format[start..], &arguments[first_argument..]);
        Ok(status)
    }

    fn letter_printer(&self, pointer: ir::Type<'c>) -> Result<ir::Function<'c>, Diagnostic> {
        const NAME: &str = "spirv.print_text";
        let (session, key) = (self.session, (NAME.to_string(), pointer));
        if let Some(&known) = session.declared.borrow().get(&key) {
            return Ok(known);
        }
        let routine = library::load(session, &[Wish::new(NAME, [pointer.space()])])?[0];
        session.declared.borrow_mut().insert(key, routine);
        Ok(routine)
    }

    fn call(&self, arguments: &[Value<'c>]) -> Value<'c> {
        let (session, format) = (self.session, arguments[0].ty());
        let letter = builtins::Type::Scalar(Number::Signed(8));
        let text = builtins::Type::qualified_pointer(letter, format.space(), true, false);
        let signature =
            Signature { name: extended_name(Std::printf), parameters: vec![text, builtins::Type::Ellipsis] };
        *session
            .call(session.declare(signature.mangle(), session.int(32).function(&[format], true)), arguments)
    }
}

/// The same place in a copy in constant memory, if `pointer` points into a constant string elsewhere.
fn in_constant_memory<'c>(session: &Session<'c>, pointer: Value<'c>) -> Option<Value<'c>> {
    if !pointer.ty().is_pointer() || pointer.ty().space() == CONSTANT {
        return None;
    }
    let string = Literal::whole(base_of(pointer))?.variable;
    let contents = string.initializer()?;
    let copy =
        match string.ty().space() {
            CONSTANT => string,
            _ => *session.constant_strings.borrow_mut().entry(contents).or_insert_with(|| {
                session.constant_variable(&format!("{}.constant", string.name()), contents)
            }),
        };
    let steps: Vec<_> =
        std::iter::successors(pointer.as_instruction(), |step| step.operand(0).as_instruction()).collect();
    // Recorded, the old steps are erased once nothing uses them.
    steps.iter().rev().for_each(|&step| session.record(step));
    let offset = match Literal::at(session, pointer) {
        Some(literal) => session.size(literal.offset),
        None => {
            let offsets = steps.into_iter().filter(|step| step.opcode() == Opcode::GetElementPtr);
            offsets.fold(session.size(0), |sum, gep| session.add(sum, session.byte_offset(gep)))
        }
    };
    Some(session.offset(*copy, offset))
}
