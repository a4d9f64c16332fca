//! Finds the constant strings that pointers may be, and which of them come together.

use ir::{Global, Opcode, TypeKind, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::call_graph::calls_of;
use crate::analysis::pointer_flow::Flow;
use crate::analysis::stores::sources_of_load;
use crate::session::Session;
use crate::support::addresses::{base_of, split_offset, uncast};

/// Past this many, a chain of comparisons costs more than it is worth.
const MOST_CHOICES: usize = 1024;
const MOST_STEPS: usize = 16 * MOST_CHOICES;

/// A place in a constant array of bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Literal<'c> {
    pub(super) variable: Global<'c>,
    pub(super) offset: u64,
}

impl<'c> Literal<'c> {
    pub(super) fn whole(pointer: Value<'c>) -> Option<Self> {
        let variable =
            pointer.as_global().filter(|own| own.kind() == ValueKind::Variable && own.is_read_only())?;
        let ty = variable.initializer()?.ty();
        let is_text =
            ty.kind() == TypeKind::Array && ty.element().kind() == TypeKind::Int && ty.element().bits() == 8;
        is_text.then_some(Self { variable, offset: 0 })
    }

    pub(crate) fn at(session: &Session<'c>, pointer: Value<'c>) -> Option<Self> {
        let (start, offset) = split_offset(session.layout, pointer);
        Self::whole(start).map(|whole| Self { offset, ..whole })
    }

    pub(super) fn address(self, session: &Session<'c>) -> Value<'c> {
        session.offset_by(*self.variable, self.offset)
    }

    /// Up to its NUL.
    pub(crate) fn bytes(self) -> Vec<u8> {
        let byte = |index| self.variable.initializer()?.member(index)?.as_uint().filter(|&byte| byte != 0);
        (self.offset..u64::MAX).map_while(byte).map(|byte| byte as u8).collect()
    }
}

/// What else the pointers may be, from the least trouble to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rest {
    Nothing,
    /// What another module passes.
    Outside,
    Unknown,
    /// Text that the program or the host writes.
    Written,
}

pub(super) struct Choices<'c> {
    /// Each has a literal for every pointer.
    pub(super) known: Vec<Vec<Literal<'c>>>,
    pub(super) rest: Rest,
}

impl<'c> Choices<'c> {
    /// The pointers are values of one function.
    pub(super) fn of(session: &Session<'c>, pointers: Vec<Value<'c>>) -> Self {
        let (mut choices, flow) = (Self { known: Vec::new(), rest: Rest::Nothing }, Flow::default());
        let (mut seen, mut pending) = (FxHashSet::default(), vec![pointers]);
        while let Some(pointers) = pending.pop() {
            let pointers: Vec<_> = pointers.into_iter().map(uncast).collect();
            if seen.len() > MOST_STEPS || choices.known.len() > MOST_CHOICES {
                return Self { known: Vec::new(), rest: Rest::Unknown };
            }
            if seen.insert(pointers.clone()) {
                pending.extend(choices.follow(session, &flow, &pointers));
            }
        }
        choices.sort(session);
        choices
    }

    /// Notes `pointers` if they are literals or cannot be followed, and otherwise returns where they come from.
    fn follow(
        &mut self,
        session: &Session<'c>,
        flow: &Flow<'c>,
        pointers: &[Value<'c>],
    ) -> Vec<Vec<Value<'c>>> {
        let open = || pointers.iter().copied().filter(|&pointer| Literal::at(session, pointer).is_none());
        // The parameters go last and together, so that each call gives one choice.
        let Some(pointer) = open().find(|pointer| pointer.as_parameter().is_none()).or(open().next()) else {
            self.known.push(pointers.iter().filter_map(|&pointer| Literal::at(session, pointer)).collect());
            return Vec::new();
        };
        let replaced = |new: &dyn Fn(Value<'c>) -> Option<Value<'c>>| -> Vec<_> {
            pointers.iter().map(|&own| new(own).unwrap_or(own)).collect()
        };
        if let Some((function, _)) = pointer.as_parameter().filter(|(function, _)| !function.is_kernel()) {
            self.rest = self.rest.max(if flow.is_closed(function) { Rest::Nothing } else { Rest::Outside });
            let passed =
                |call: ir::Instruction<'c>| replaced(&|own| Some(call.operand(own.as_parameter()?.1)));
            return calls_of(function).into_iter().map(passed).collect();
        }
        let sources = match pointer.operation() {
            Some(Opcode::Phi) => Some(pointer.operands().collect()),
            Some(Opcode::Select) => Some(pointer.operands().skip(1).collect()),
            _ => sources_of_load(pointer),
        };
        if sources.is_none() {
            let base = base_of(pointer);
            let is_written = base.operation() == Some(Opcode::Alloca)
                || base.as_parameter().is_some_and(|(function, _)| function.is_kernel())
                || base.as_global().is_some();
            self.rest = self.rest.max(if is_written { Rest::Written } else { Rest::Unknown });
        }
        sources
            .into_iter()
            .flatten()
            .map(|source| replaced(&|own| (own == pointer).then_some(source)))
            .collect()
    }

    /// For one pointer, adds each string of the module that `suits`.
    pub(super) fn guess(&mut self, session: &Session<'c>, suits: impl Fn(&[u8]) -> bool) {
        let copies: FxHashSet<_> = session.constant_strings.borrow().values().copied().collect();
        let variables =
            session.module.variables().into_iter().filter(|own| own.is_referenced() && !copies.contains(own));
        let is_format = |literal: &Literal<'c>| {
            let text = literal.bytes();
            (text.len() as u64) < literal.variable.value_type().length() && suits(&text)
        };
        self.known
            .extend(variables.filter_map(|own| Literal::whole(*own)).filter(is_format).map(|own| vec![own]));
        self.sort(session);
    }

    /// They were found in the order of use lists.
    fn sort(&mut self, session: &Session<'c>) {
        if self.known.len() > 1 {
            let positions: FxHashMap<_, _> = session.module.variables().into_iter().zip(0..).collect();
            let key = |own: &Literal<'c>| (positions[&own.variable], own.offset);
            self.known.sort_by_cached_key(|literals| literals.iter().map(key).collect::<Vec<_>>());
            self.known.dedup();
        }
    }
}
