//! Replaces the addresses in initializers by offsets, for a device that takes none there.
//!
//! ```text
//! @name = constant c"one"                      @spirv.pool = constant <{ i64 8, c"one" }>
//! @names = constant [ptr @name]           →
//! %p = load ptr, ptr @names                    %p = (load i64, ptr @spirv.pool) + ptrtoint @spirv.pool
//! ```
//!
//! The variables that hold addresses, and those that they point to, become parts of one. A program may read those
//! addresses as integers or copy them as bytes, so each read that may meet one asks `spirv.relocation` which of its
//! bits to flip. That looks in a table, which has a flag for each word of the holders.

use builtins::space::{LOCAL, PRIVATE};
use ir::{Function, Global, Instruction, IntPredicate, Linkage, Opcode, Value, ValueKind};
use module::{Diagnostic, Error, Quirk};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::accessing::{Access, access_at};
use crate::analysis::dependencies::mentioned_by;
use crate::analysis::pointer_flow::{Flow, Node};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, place_of_global};
use crate::support::addresses::{Sum, alignment_at};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Addresses in initializers, to offsets, if the device takes none there",
    only_if: |config| config.target.has_quirk(Quirk::NoAddressesInInitializers),
    triggers: &[Trigger::Variable(|_, variable| !mentioned_by(variable).is_empty())],
    ..Pass::new("spirv-relocations", Phase::Memory, Body::Module(run))
};

const WORD_BYTES: u32 = 8;

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let variables = session.module.variables();
    let targets: FxHashSet<_> = variables.iter().copied().flat_map(mentioned_by).collect();
    let (holders, mut others): (Vec<_>, Vec<_>) =
        variables.into_iter().partition(|&variable| !mentioned_by(variable).is_empty());
    if holders.is_empty() {
        return Ok(());
    }
    others.retain(|variable| targets.contains(variable));
    let reads = reads_of(session, &holders, &targets);
    let pool = Pool::of(session, &holders, &others)?;
    reads.into_iter().for_each(|read| pool.correct(read));
    Ok(())
}

/// The loads and copies that may read from one of `holders`, in program order.
fn reads_of<'c>(
    session: &Session<'c>,
    holders: &[Global<'c>],
    targets: &FxHashSet<Global<'c>>,
) -> Vec<Instruction<'c>> {
    let (flow, starts): (_, Vec<_>) =
        (Flow::default(), holders.iter().map(|own| Node::Value(**own)).collect());
    let reached = flow.reach(&starts);
    let is_lost =
        |(user, at)| !matches!(access_at(session.analyses, user, at), Access::Read | Access::Compare);
    let may_be_anywhere = holders.iter().any(|holder| targets.contains(holder))
        || reached.iter().flat_map(|&node| flow.uses(node).1).any(is_lost);

    let instructions = session.module.functions().into_iter().flat_map(Function::instructions);
    let mut reads: Vec<_> =
        instructions.filter_map(|read| Some((read, Node::Value(source_of(read)?)))).collect();
    let sources: Vec<_> = reads.iter().map(|read| read.1).collect();
    let is_unknown = flow.spread(&sources, |node, has_sources| match node {
        Node::Value(origin) if !has_sources && may_be_anywhere => {
            u32::from(origin.as_instruction().is_some() || origin.kind() == ValueKind::Expression)
        }
        _ => 0,
    });
    reads.retain(|(_, source)| reached.contains(source) || is_unknown[source] != 0);
    reads.into_iter().map(|read| read.0).collect()
}

/// What a load or a copy reads, if that may be a variable with an initializer.
fn source_of(read: Instruction<'_>) -> Option<Value<'_>> {
    let source = match read.opcode() {
        Opcode::Load => read.address(),
        _ => read
            .callee()
            .filter(|callee| callee.intrinsic_name() == Some("memcpy"))
            .map(|_| read.operand(1))?,
    };
    (!matches!(source.ty().space(), PRIVATE | LOCAL)).then_some(source)
}

struct Pool<'a, 'c> {
    session: &'a Session<'c>,
    variable: Global<'c>,
    /// The bytes at the start that belong to holders.
    held: u64,
    /// From an address, as an integer, to the bits in which the bytes from there on differ from their true values.
    relocation: Function<'c>,
}

impl<'a, 'c> Pool<'a, 'c> {
    fn of(
        session: &'a Session<'c>,
        holders: &[Global<'c>],
        others: &[Global<'c>],
    ) -> Result<Self, Diagnostic> {
        let (mut offsets, mut end, mut held, mut pool_alignment) =
            (FxHashMap::default(), 0u64, 0, WORD_BYTES);
        let parts = [holders, others].concat();
        for (index, &part) in parts.iter().enumerate() {
            if !part.is_read_only() || part.is_declaration() || part.ty().space() == LOCAL {
                return Err(fault("is written, imported or in local memory", part));
            }
            let natural = session.layout.alignment(part.value_type());
            let alignment = part.alignment().unwrap_or(natural).max(WORD_BYTES);
            offsets.insert(part, end.next_multiple_of(alignment.into()));
            end = offsets[&part] + session.layout.size(part.value_type()).max(1);
            held = if index < holders.len() { end } else { held };
            pool_alignment = pool_alignment.max(alignment);
        }

        let (mut members, mut flags) = (Vec::new(), vec![0; held.div_ceil(WORD_BYTES.into()) as usize]);
        end = 0;
        for part in &parts {
            let contents = part.initializer().expect("a definition");
            let contents = with_offsets(session, contents, offsets[part], &offsets, &mut flags)
                .ok_or_else(|| fault("holds one that is cut short, computed with or not aligned", *part))?;
            members.extend([session.int(8).array(offsets[part] - end).zero(), contents]);
            end = offsets[part] + session.layout.size(contents.ty());
        }
        let types: Vec<_> = members.iter().map(|member| member.ty()).collect();
        let contents = session.context.structure(&types, true).composite(&members);
        let variable = session.constant_variable("spirv.pool", contents);
        variable.set_alignment(pool_alignment);
        for part in parts {
            let address = variable.constant_gep(session.int(8), &[session.size(offsets[&part])]);
            session.replace_global(part, address.constant_cast(part.ty()));
        }
        let flags = session.constant_variable("spirv.addresses", session.context.bytes(&flags));
        let size = session.layout.size_type();
        let relocation = session.module.add_function("spirv.relocation", size.function(&[size], false));
        let pool = Self { session, variable, held, relocation };
        pool.define_relocation(flags);
        Ok(pool)
    }

    /// The distance of an address from the pool's start, and whether it is in a holder.
    fn locate(&self, address: Value<'c>) -> (Value<'c>, Value<'c>) {
        let session = self.session;
        let offset = session.sub(address, session.to_bits(*self.variable));
        (offset, session.icmp(IntPredicate::Ult, offset, session.size(self.held)))
    }

    fn define_relocation(&self, flags: Global<'c>) {
        let (session, function, zero) = (self.session, self.relocation, self.session.size(0));
        function.set_kernel(false);
        function.set_linkage(Linkage::Internal);
        session.position_at_end(function.add_block("entry"));
        let (offset, is_held) = self.locate(function.parameters().next().expect("the address"));
        let exit = session.ret(Some(zero));
        let look_up = |_| {
            let index = session.lshr_by(offset, WORD_BYTES.ilog2());
            let flag = *session.load(session.int(8), session.offset(*flags, index), 1);
            let address = session.gep(zero.ty(), *self.variable, &[index], true);
            let stored = *session.load(zero.ty(), address, WORD_BYTES);
            let flips = session.xor(stored, session.add(stored, session.to_bits(*self.variable)));
            let skipped = session.shl_by(session.and(offset, session.size(u64::from(WORD_BYTES) - 1)), 3);
            Some(session.select(session.is_not_zero(flag), session.lshr(flips, skipped), zero))
        };
        exit.set_operand(0, session.choose(exit, is_held, look_up, |_| Some(zero)).unwrap_or(zero));
    }

    /// `bits` as they should have been read from `address`.
    fn corrected(&self, bits: Value<'c>, address: Value<'c>) -> Value<'c> {
        let session = self.session;
        session.xor(bits, session.zext_or_trunc(*session.call(self.relocation, &[address]), bits.ty()))
    }

    fn correct(&self, read: Instruction<'c>) {
        let (session, ty, uses) = (self.session, read.ty(), read.uses());
        let next = read.next().expect("a terminator");
        session.position_before(next);
        let address = session.to_bits(source_of(read).expect("a read"));
        if read.opcode() == Opcode::Call {
            return self.correct_copy(next, read.operand(0), address, read.operand(2));
        }
        let bytes = session.layout.store_size(ty);
        let is_number = ty.is_pointer() || ty.is_float() || ty.is_int() && u64::from(ty.bits()) == 8 * bytes;
        let is_in_one_word = bytes <= WORD_BYTES.min(read.alignment()).into();
        let value = if is_number && !ty.is_vector() && is_in_one_word {
            session.bits_as(self.corrected(session.to_bits(*read), address), ty)
        } else {
            let (copy, alignment) = session.temporary(ty);
            session.store(*read, copy, alignment);
            self.correct_copy(next, copy, address, session.size(bytes));
            *session.load(ty, copy, alignment)
        };
        for (user, position) in uses {
            user.as_instruction().inspect(|user| user.set_operand(position, value));
        }
    }

    fn correct_copy(&self, before: Instruction<'c>, copy: Value<'c>, source: Value<'c>, length: Value<'c>) {
        let (session, byte) = (self.session, self.session.int(8));
        let length = session.zext_or_trunc(length, source.ty());
        let each_byte = |before| {
            session.repeat_while(before, [session.size(0)], |[index]| {
                let address = session.offset(copy, index);
                let value = self.corrected(*session.load(byte, address, 1), session.add(source, index));
                session.store(value, address, 1);
                let next = session.add(index, session.size(1));
                ([next], session.icmp(IntPredicate::Ult, next, length))
            });
            None
        };
        session.choose(
            before,
            session.and(self.locate(source).1, session.is_not_zero(length)),
            each_byte,
            |_| None,
        );
    }
}

fn fault(why: &str, variable: Global<'_>) -> Diagnostic {
    Diagnostic::unsupported(format!("the device takes no address in an initializer, and this variable {why}"))
        .with_help("keep an index instead of the address, or store the address in a kernel")
        .at(place_of_global(variable))
}

/// `constant`, which is at `place` in the pool, with an offset for each address. Sets the flags of those.
fn with_offsets<'c>(
    session: &Session<'c>,
    constant: Value<'c>,
    place: u64,
    offsets: &FxHashMap<Global<'c>, u64>,
    flags: &mut [u8],
) -> Option<Value<'c>> {
    let ty = constant.ty();
    if !constant.is_computed() && constant.as_global().is_none() {
        return Some(constant);
    }
    if constant.kind() == ValueKind::Composite {
        let members = (0..).zip(constant.operands()).map(|(index, member)| {
            with_offsets(session, member, place + session.layout.offset(ty, index), offsets, flags)
        });
        return Some(ty.composite(&members.collect::<Option<Vec<_>>>()?));
    }
    let Sum { variables, mut offset } = Sum::of(session.layout, constant)?;
    for &(variable, factor) in &variables {
        offset = offset.wrapping_add(offsets[&variable].wrapping_mul(factor as u64));
    }
    let is_word =
        session.layout.size(ty) == u64::from(WORD_BYTES) && alignment_at(WORD_BYTES, place) == WORD_BYTES;
    match variables.iter().map(|term| term.1).sum() {
        0 => {}
        1 if is_word => flags[(place / u64::from(WORD_BYTES)) as usize] = 1,
        _ => return None,
    }
    Some(if ty.is_pointer() { session.size(offset).constant_cast(ty) } else { ty.int(offset as i64) })
}
