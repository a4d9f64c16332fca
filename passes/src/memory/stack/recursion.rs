//! Turns functions that call each other into a loop over the frames on the stack.
//!
//! Each function becomes a step, which runs until its next recursive call or its return. It then gives the frame to go
//! on with: a new one, or its caller's. What is left under the function's own name pushes the first frame.
//!
//! ```text
//! define i32 @f(i32 %n)         define i32 @f.step(%frame, %state):  switch %state, to the start or to after a call
//!   %r = call @f(%m)        →     write %m to a new frame, and the next state to this one;  ret that frame
//!   ret (add %r, %n)              store (add (its result), (this frame's %n)) as the result;  ret the caller's frame
//!
//!                               define void @f.loop(%frame):  until the first frame returns, %frame = a step on %frame
//! ```

use ir::{Block, Dominators, Function, Instruction, IntPredicate, Linkage, Opcode, Type, Value};
use module::Diagnostic;
use rustc_hash::FxHashMap;

use super::Stack;
use super::allocations::is_fixed;
use super::frames::{CALLER, Extent, Field, Head, Passed, STATE, check_storable};
use super::invariants::{self, Invariant};
use crate::analysis::Callee;
use crate::analysis::call_graph::returns_of;
use crate::session::{Session, place_of, place_of_global};
use crate::support::threading::replace_variable;
use crate::support::variables::{forget_in_debug_info, place_of_use};

/// The caller of the first frame.
const NO_FRAME: u32 = u32::MAX;

struct Cycle<'a, 'c> {
    stack: &'a Stack<'a, 'c>,
    session: &'a Session<'c>,
    /// With the state in which each function starts.
    heads: FxHashMap<Function<'c>, (u32, Head)>,
    invariants: Vec<Invariant<'c>>,
    /// The number of the invariant that is the stack's address.
    base: usize,
    /// The masks that round an offset up to a frame's alignment, which is known only at the end.
    roundings: Vec<(Instruction<'c>, Instruction<'c>)>,
    alignment: u32,
    states: u32,
}

/// The last two parameters of each function in `members` are the stack and its top.
pub(super) fn lower<'c>(stack: &Stack<'_, 'c>, members: &[Function<'c>]) -> Result<(), Diagnostic> {
    let session = stack.session;
    let mut calls: FxHashMap<_, _> = members.iter().map(|&member| (member, Vec::new())).collect();
    for call in members.iter().flat_map(|member| member.instructions()) {
        call.callee().and_then(|callee| calls.get_mut(&callee)).into_iter().for_each(|own| own.push(call));
    }
    let invariants = invariants::find(members, &calls);
    let mut heads = FxHashMap::default();
    for (state, &member) in (0..).zip(members) {
        let head =
            Head::of(session, member, &invariants).map_err(|fault| fault.at(place_of_global(*member)))?;
        heads.insert(member, (state, head));
    }
    let (base, states) = (invariants.len() - 1, members.len() as u32);
    let mut cycle =
        Cycle { stack, session, heads, invariants, base, roundings: Vec::new(), alignment: 4, states };

    let steps: Vec<_> = members.iter().map(|&member| cycle.step(member)).collect::<Result<_, _>>()?;
    let driver = cycle.driver(members[0], &steps);
    for &member in members {
        match member.is_referenced() {
            true => cycle.entry(member, driver),
            false => session.module.erase_global(*member),
        }
    }
    cycle.finish();
    Ok(())
}

/// A function's body as it becomes a step.
struct Step<'c> {
    /// The offset and the address of its frame.
    offset: Value<'c>,
    frame: Value<'c>,
    unchanged: Vec<Value<'c>>,
    extent: Extent,
    /// The values that are in the frame already.
    homes: FxHashMap<Instruction<'c>, Field>,
}

impl<'c> Cycle<'_, 'c> {
    fn invariant_types(&self, member: Function<'c>) -> Vec<Type<'c>> {
        let types = member.signature().parameters();
        self.invariants.iter().map(|invariant| types[invariant[&member] as usize]).collect()
    }

    fn add_function(&self, name: String, result: Type<'c>, parameters: &[Type<'c>]) -> Function<'c> {
        let function = self.session.module.add_function(&name, result.function(parameters, false));
        function.set_kernel(false);
        function.set_linkage(Linkage::Internal);
        function
    }

    /// Writes the head of a frame for a call of `callee`, whose last argument is the top. Returns that frame's offset.
    fn push(&mut self, callee: Function<'c>, arguments: &[Value<'c>], caller: Value<'c>) -> Value<'c> {
        let (session, (state, head)) = (self.session, &self.heads[&callee]);
        // `finish` puts the real numbers in the place of these.
        let raised = session.add(arguments[arguments.len() - 1], session.i32(1));
        let offset = session.and(raised, session.i32(1));
        self.roundings.extend(raised.as_instruction().zip(offset.as_instruction()));
        let frame = session.offset(arguments[self.invariants[self.base][&callee] as usize], offset);
        STATE.store(session, frame, session.i32(*state));
        CALLER.store(session, frame, caller);
        for (&passed, &argument) in head.parameters.iter().zip(arguments) {
            match passed {
                Passed::Unchanged(_) => {}
                Passed::Value(field) => field.store(session, frame, argument),
                Passed::Copy(field, bytes) => {
                    let to = (field.address(session, frame), field.alignment);
                    session.memcpy(to, (argument, 1), session.size(bytes));
                }
            }
        }
        offset
    }

    /// What `callee` has left in the frame at `offset`.
    fn result(&self, callee: Function<'c>, base: Value<'c>, offset: Value<'c>) -> Option<Value<'c>> {
        let field = self.heads[&callee].1.result?;
        Some(field.load(self.session, self.session.offset(base, offset), callee.signature().result()))
    }

    /// Moves the body of `member` to its step. Returns that, with the states in which it runs.
    fn step(&mut self, member: Function<'c>) -> Result<(Function<'c>, Vec<u32>), Diagnostic> {
        let (session, word) = (self.session, self.session.int(32));
        let parameters = [&[word, word], &self.invariant_types(member)[..]].concat();
        let function = self.add_function(format!("{}.step", member.name()), word, &parameters);
        let is_variable = |own: &Instruction<'c>| own.opcode() == Opcode::Alloca && is_fixed(*own);
        let variables: Vec<_> = member.entry().instructions().filter(is_variable).collect();
        function.take_body(member);
        let (start, returns): (_, Vec<_>) = (function.entry(), returns_of(function).collect());
        let mut calls: Vec<_> = function.instructions().collect();
        calls.retain(|call| call.callee().is_some_and(|callee| self.heads.contains_key(&callee)));

        let given: Vec<_> = function.parameters().collect();
        session.position_at_end(session.block_before(start, "resume"));
        let frame = session.offset(given[2 + self.base], given[0]);
        let (first_state, extent) = (self.heads[&member].0, self.heads[&member].1.extent);
        let mut step =
            Step { offset: given[0], frame, unchanged: given[2..].into(), extent, homes: <_>::default() };
        let top = session.add(step.offset, session.i32(1));
        let dispatch = session.branch(start);
        for variable in variables {
            let contents = variable.allocated_type();
            check_storable(session, contents).map_err(|fault| fault.at(place_of(variable)))?;
            let bytes =
                session.layout.size(contents).saturating_mul(variable.operand(0).as_uint().unwrap_or(1));
            session.position_before(dispatch);
            let field = step.extent.add_bytes(bytes, variable.alignment());
            replace_variable(
                session,
                variable,
                session.reinterpret(field.address(session, frame), variable.ty()),
            );
        }
        let first = start.instructions().next().expect("a terminator");
        session.position_before(first);
        session.trap_unless(first, session.icmp(IntPredicate::Ule, top, session.i32(self.stack.bytes)));
        self.take_parameters(member, &mut step, top, dispatch, first);
        returns.into_iter().for_each(|old| self.leave(member, &step, old));
        // From the last one backward, so that a split moves each instruction once.
        let resumed: Vec<_> = calls.into_iter().rev().map(|call| self.suspend(&step, call)).collect();
        session.position_before(dispatch);
        let cases: Vec<_> = resumed.iter().map(|&(state, next)| (session.i32(state), next.block())).collect();
        session.switch(given[1], dispatch.successors().next().expect("the start"), &cases);
        session.module.erase(dispatch);
        self.keep_values(function, &mut step)?;

        let bytes = step.extent.bytes.min(u64::from(self.stack.bytes) + 1);
        top.as_instruction().expect("a sum").set_operand(1, word.uint(bytes));
        self.alignment = self.alignment.max(step.extent.alignment);
        Ok((function, resumed.into_iter().map(|entry| entry.0).chain([first_state]).collect()))
    }

    /// Addresses are computed before `dispatch`, where all can use them, and values are loaded before `first`.
    fn take_parameters(
        &self,
        member: Function<'c>,
        step: &mut Step<'c>,
        top: Value<'c>,
        dispatch: Instruction<'c>,
        first: Instruction<'c>,
    ) {
        let (session, mut passed) = (self.session, self.heads[&member].1.parameters.iter());
        for parameter in member.parameters() {
            parameter.replace_uses(match passed.next() {
                None => top,
                Some(&Passed::Unchanged(number)) => step.unchanged[number],
                Some(Passed::Copy(field, _)) => {
                    session.position_before(dispatch);
                    session.reinterpret(field.address(session, step.frame), parameter.ty())
                }
                Some(&Passed::Value(field)) => {
                    session.position_before(first);
                    let value = field.load(session, step.frame, parameter.ty());
                    step.homes.extend(value.as_instruction().map(|load| (load, field)));
                    value
                }
            });
        }
    }

    fn leave(&self, member: Function<'c>, step: &Step<'c>, old: Instruction<'c>) {
        let session = self.session;
        session.position_before(old);
        self.heads[&member].1.result.inspect(|field| field.store(session, step.frame, old.operand(0)));
        session.ret(Some(CALLER.load(session, step.frame, session.int(32))));
        session.module.erase(old);
    }

    /// Ends the step at `call`. Returns the state in which it goes on, and an instruction of the block where it does.
    fn suspend(&mut self, step: &Step<'c>, call: Instruction<'c>) -> (u32, Instruction<'c>) {
        let (session, callee, state) = (self.session, call.callee().expect("a direct call"), self.states);
        self.states += 1;
        let rest = session.split_before(call);
        let offset = self.push(callee, &call.arguments(), step.offset);
        STATE.store(session, step.frame, session.i32(state));
        session.ret(Some(offset));
        // A block of its own, which no later split can move.
        session.position_at_end(session.block_before(rest, "returned"));
        let result = self.result(callee, step.unchanged[self.base], offset);
        let onward = session.branch(rest);
        result.inspect(|&result| call.replace_uses(result));
        session.module.erase(call);
        (state, onward)
    }

    /// Takes each value through the frame to the uses that a recursive call parts it from.
    fn keep_values(&self, function: Function<'c>, step: &mut Step<'c>) -> Result<(), Diagnostic> {
        let (session, dominators) = (self.session, Dominators::of(function));
        for user in function.instructions().collect::<Vec<_>>() {
            // A predecessor with several edges must give each the same value.
            let mut loaded: FxHashMap<(_, Block<'c>), _> = FxHashMap::default();
            for (position, operand) in (0..).zip(user.operands()) {
                let Some(value) = operand.as_instruction() else { continue };
                let place = place_of_use(user, position);
                if dominators.dominates(value.block(), place.block()) {
                    continue;
                }
                let is_literal =
                    matches!(session.analyses.callees.called_by(value), Some(Callee::SamplerInitializer))
                        && value.operands().all(Value::is_constant);
                if !is_literal && !step.homes.contains_key(&value) {
                    let field =
                        step.extent.add(session, value.ty()).map_err(|fault| fault.at(place_of(value)))?;
                    session.position_after(value);
                    field.store(session, step.frame, *value);
                    step.homes.insert(value, field);
                }
                session.position_before(place);
                let again = || match step.homes.get(&value) {
                    Some(field) => field.load(session, step.frame, value.ty()),
                    None => *session.copy(value),
                };
                user.set_operand(position, *loaded.entry((value, place.block())).or_insert_with(again));
            }
        }
        // Debug info may speak of any value after a call, also of one that the code no longer needs.
        let is_shared = |own: &Instruction<'c>| own.block() == function.entry();
        function.instructions().filter(|own| !is_shared(own)).for_each(|own| forget_in_debug_info(*own));
        Ok(())
    }

    /// The loop that runs steps until the frame that it is given returns.
    fn driver(&self, first: Function<'c>, steps: &[(Function<'c>, Vec<u32>)]) -> Function<'c> {
        let (session, word) = (self.session, self.session.int(32));
        let parameters = [&[word], &self.invariant_types(first)[..]].concat();
        let driver = self.add_function(format!("{}.loop", first.name()), session.context.void(), &parameters);
        let given: Vec<_> = driver.parameters().collect();
        let [entry, head, latch, done] =
            ["entry", "head", "latch", "done"].map(|name| driver.add_block(name));
        session.position_at_end(entry);
        session.branch(head);
        session.position_at_end(head);
        let offset = session.phi(word);
        let state = STATE.load(session, session.offset(given[1 + self.base], *offset), word);
        session.position_at_end(latch);
        let next = session.phi(word);
        session.branch_if(session.icmp(IntPredicate::Eq, *next, session.i32(NO_FRAME)), done, head);
        offset.add_incoming(given[0], entry);
        offset.add_incoming(*next, latch);
        let mut cases = Vec::new();
        for (step, states) in steps {
            let block = session.block_before(latch, "");
            session.position_at_end(block);
            next.add_incoming(*session.call(*step, &[&[*offset, state], &given[1..]].concat()), block);
            session.branch(latch);
            cases.extend(states.iter().map(|&state| (session.i32(state), block)));
        }
        let default = cases[0].1;
        cases.retain(|case| case.1 != default);
        session.position_at_end(head);
        session.switch(state, default, &cases);
        session.position_at_end(done);
        session.ret(None);
        driver
    }

    /// Gives `member` a body again, for its callers outside the cycle.
    fn entry(&mut self, member: Function<'c>, driver: Function<'c>) {
        let (session, arguments): (_, Vec<_>) = (self.session, member.parameters().collect());
        session.position_at_end(member.add_block("entry"));
        let offset = self.push(member, &arguments, session.i32(NO_FRAME));
        let unchanged: Vec<_> = self.invariants.iter().map(|own| arguments[own[&member] as usize]).collect();
        session.call(driver, &[&[offset], &unchanged[..]].concat());
        session.ret(self.result(member, unchanged[self.base], offset));
    }

    fn finish(&self) {
        let (session, alignment) = (self.session, self.alignment);
        for (raised, masked) in &self.roundings {
            raised.set_operand(1, session.i32(alignment - 1));
            masked.set_operand(1, session.i32(!(alignment - 1)));
        }
        let longest = self.heads.values().map(|head| head.1.extent.bytes).max().unwrap_or(0);
        self.stack.alignment.update(|strictest| strictest.max(alignment));
        self.stack.slack.update(|slack| slack.max(longest + u64::from(alignment)));
    }
}
