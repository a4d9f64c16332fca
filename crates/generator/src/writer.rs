//! Writes the text of one program, and lays out its memory.
//!
//! Every function has a parameter `%data`. That memory starts with a table that pointers point into and that
//! nothing writes. Inputs, results and scratch space follow, with random bytes between them.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};
use std::ops::Deref;

use crate::batch::ROWS;
use crate::operations;
use crate::program::{Node, Recipe};
use crate::random::Random;
use crate::types::{Shape, Type, int, list, pointer};

/// The start of a line that only the reference runs, and the end of one that only the other routes do.
pub(crate) const HOST_ONLY: &str = ";host";
pub(crate) const NOT_ON_HOST: &str = ";not on host";

const TABLE_BYTES: u32 = 128;
/// The largest alignment that a place in memory can ask for.
pub(crate) const MAX_ALIGNMENT: u32 = 64;

/// It prints with its type.
#[derive(Clone)]
pub(crate) struct Value {
    pub(crate) ty: Type,
    pub(crate) name: String,
}

impl Value {
    pub(crate) fn new(ty: impl Into<Type>, name: impl Display) -> Self {
        Self { ty: ty.into(), name: name.to_string() }
    }

    /// A constant with `lane` in every lane.
    pub(crate) fn splat(shape: Shape, lane: impl Display) -> Self {
        match shape.is_vector() {
            true => Self::new(shape, format!("splat ({} {lane})", shape.lane())),
            false => Self::new(shape, lane),
        }
    }

    pub(crate) fn zero(ty: impl Into<Type>) -> Self {
        Self::new(ty, "zeroinitializer")
    }

    pub(crate) fn data() -> Self {
        Self::new(pointer(1), "%data")
    }

    pub(crate) fn shape(&self) -> Shape {
        self.ty.shape().expect("a scalar or a vector")
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.name)
    }
}

pub(crate) struct Writer<'r> {
    recipe: &'r Recipe,
    /// The choices of the node that is being written.
    random: Random,
    depth: Cell<u32>,
    names: Cell<u32>,
    body: RefCell<String>,
    block: RefCell<String>,
    /// The values that can be used at this point.
    available: RefCell<Vec<Value>>,
    pub(crate) globals: RefCell<String>,
    pub(crate) rows: RefCell<[Vec<u8>; ROWS]>,
    pub(crate) nodes: RefCell<Vec<Node>>,
}

impl Deref for Writer<'_> {
    type Target = Random;

    fn deref(&self) -> &Random {
        &self.random
    }
}

impl<'r> Writer<'r> {
    pub(crate) fn new(recipe: &'r Recipe) -> Self {
        let writer = Self {
            recipe,
            random: Random::new(recipe.seed),
            depth: Cell::default(),
            names: Cell::default(),
            body: RefCell::default(),
            block: RefCell::default(),
            available: RefCell::default(),
            globals: RefCell::default(),
            rows: RefCell::default(),
            nodes: RefCell::default(),
        };
        writer.reserve(TABLE_BYTES, 1);
        writer
    }

    /// Computes a value by an operation that follows from the node's seed alone.
    pub(crate) fn grow(&self, node: &Node) -> Value {
        let outer = (self.random.0.replace(node.seed), self.depth.replace(node.depth));
        let value = if self.recipe.pruned.contains(&node.seed) {
            self.input(&node.ty)
        } else {
            let value = operations::compute(self, &node.ty);
            self.nodes.borrow_mut().push(node.clone());
            if node.seed == self.recipe.root.seed || self.one_in(2) {
                self.observe(&value);
            }
            value
        };
        self.random.0.set(outer.0);
        self.depth.set(outer.1);
        self.offer(&value);
        value
    }

    /// Any value of a type: an earlier one, a constant, an input or the result of another operation.
    pub(crate) fn operand(&self, ty: impl Into<Type>) -> Value {
        let (ty, own) = (ty.into(), Random::new(self.word()));
        let seed = own.word();
        let earlier: Vec<_> =
            self.available.borrow().iter().filter(|value| value.ty == ty).cloned().collect();
        match own.below(12) {
            0..3 if !earlier.is_empty() => own.pick(&earlier),
            3 | 4 if !ty.has_pointers() => Value::new(&ty, own.constant(&ty)),
            5..10 if self.depth.get() > 0 => self.grow(&Node { seed, ty, depth: self.depth.get() - 1 }),
            _ => {
                let outer = self.random.0.replace(seed);
                let value = self.input(&ty);
                self.random.0.set(outer);
                value
            }
        }
    }

    pub(crate) fn offer(&self, value: &Value) {
        self.available.borrow_mut().push(value.clone());
    }

    /// Writes code whose values do not dominate what follows.
    pub(crate) fn scoped<T>(&self, write: impl FnOnce() -> T) -> T {
        let count = self.available.borrow().len();
        let result = write();
        self.available.borrow_mut().truncate(count);
        result
    }

    /// Writes a function up to its last instruction, and then goes on with the current one.
    pub(crate) fn function(&self, header: &str, write: impl FnOnce()) {
        let outer = (self.body.take(), self.block.take(), self.available.take());
        self.start_block("entry");
        write();
        *self.globals.borrow_mut() += &format!("define {header} {{\n{}}}\n", self.body.replace(outer.0));
        self.block.replace(outer.1);
        self.available.replace(outer.2);
    }

    pub(crate) fn fresh(&self, stem: &str) -> String {
        format!("{stem}{}", self.names.replace(self.names.get() + 1))
    }

    /// A name that no other program of the batch has.
    pub(crate) fn symbol(&self, stem: &str) -> String {
        format!("{}.{}", self.recipe.function(), self.fresh(stem))
    }

    pub(crate) fn define(&self, text: String) {
        *self.globals.borrow_mut() += &(text + "\n");
    }

    pub(crate) fn start_block(&self, label: &str) {
        *self.body.borrow_mut() += &format!("{label}:\n");
        self.block.replace(label.into());
    }

    pub(crate) fn block(&self) -> String {
        self.block.borrow().clone()
    }

    pub(crate) fn line(&self, text: impl Display) {
        *self.body.borrow_mut() += &format!("  {text}\n");
    }

    pub(crate) fn emit(&self, ty: impl Into<Type>, text: String) -> Value {
        let value = Value::new(ty, self.fresh("%v"));
        self.line(format!("{} = {text}", value.name));
        value
    }

    /// For what LLVM's x86 back end cannot compile, or gets wrong: the reference runs `equivalent` instead of
    /// the instruction that `tested` writes. The other routes see that code as comments.
    pub(crate) fn with_equivalent(
        &self,
        tested: impl FnOnce() -> Value,
        equivalent: impl FnOnce() -> Value,
    ) -> Value {
        let outer = self.body.take();
        let (value, tested) = (tested(), self.body.take());
        let same = equivalent();
        self.line(format!("{} = select i1 true, {same}, {same}", value.name));
        let commented: String = self.body.take().lines().map(|line| format!("{HOST_ONLY}{line}\n")).collect();
        self.body.replace(format!("{outer}{commented}{} {NOT_ON_HOST}\n", tested.trim_end()));
        value
    }

    pub(crate) fn shuffle(
        &self,
        first: &Value,
        second: &Value,
        picks: impl IntoIterator<Item = u32>,
    ) -> Value {
        let picks: Vec<_> = picks.into_iter().map(|lane| Value::new(int(32), lane)).collect();
        let ty = first.shape().vector(picks.len() as u32);
        self.emit(ty, format!("shufflevector {first}, {second}, {} <{}>", ty.with_int(32), list(picks)))
    }

    pub(crate) fn binary(&self, opcode: &str, left: &Value, right: &Value) -> Value {
        self.emit(&left.ty, format!("{opcode} {left}, {}", right.name))
    }

    /// With a constant in every lane on the right.
    pub(crate) fn binary_by(&self, opcode: &str, left: &Value, right: impl Display) -> Value {
        self.binary(opcode, left, &Value::splat(left.shape(), right))
    }

    pub(crate) fn compare(&self, predicate: &str, left: &Value, right: &Value) -> Value {
        let opcode = if left.shape().is_float() { "fcmp" } else { "icmp" };
        self.emit(left.shape().mask(), format!("{opcode} {predicate} {left}, {}", right.name))
    }

    pub(crate) fn select(&self, condition: &Value, yes: &Value, no: &Value) -> Value {
        self.emit(&yes.ty, format!("select {condition}, {yes}, {no}"))
    }

    pub(crate) fn cast(&self, opcode: &str, value: &Value, to: Shape) -> Value {
        if value.shape() == to { value.clone() } else { self.emit(to, format!("{opcode} {value} to {to}")) }
    }

    /// Calls an intrinsic. The parser adds the types to its name, and its declaration.
    pub(crate) fn call(&self, ty: impl Into<Type>, name: &str, arguments: &[&dyn Display]) -> Value {
        let ty = ty.into();
        self.emit(&ty, format!("call {ty} @llvm.{name}({})", list(arguments)))
    }

    pub(crate) fn call_void(&self, name: &str, arguments: &[&dyn Display]) {
        self.line(format!("call void @llvm.{name}({})", list(arguments)));
    }

    pub(crate) fn member(&self, whole: &Value, index: u32) -> Value {
        self.emit(&whole.ty.members()[index as usize], format!("extractvalue {whole}, {index}"))
    }

    /// A scalar is its own lane.
    pub(crate) fn lane(&self, value: &Value, index: u32) -> Value {
        match value.shape().is_vector() {
            true => self.emit(value.shape().lane(), format!("extractelement {value}, i32 {index}")),
            false => value.clone(),
        }
    }

    /// By way of whole bytes, since LLVM's x86 back end can lose insertions into a vector of `i1`.
    pub(crate) fn join_lanes(&self, ty: Shape, lane: impl Fn(u32) -> Value) -> Value {
        if !ty.is_vector() {
            return lane(0);
        }
        let wide = if ty.is_int() { ty.carrier() } else { ty };
        let joined = (0..ty.lanes()).fold(Value::zero(wide), |whole, index| {
            self.emit(
                wide,
                format!(
                    "insertelement {whole}, {}, i32 {index}",
                    self.cast("zext", &lane(index), wide.lane())
                ),
            )
        });
        self.cast("trunc", &joined, ty)
    }

    /// Some bytes on from one address, or from many.
    pub(crate) fn offset(&self, base: &Value, bytes: &Value) -> Value {
        let length = base.shape().length.or(bytes.shape().length);
        self.emit(Shape { length, ..base.shape() }, format!("getelementptr i8, {base}, {bytes}"))
    }

    /// Gives every NaN the same bits. LLVM leaves open which NaN an operation returns.
    pub(crate) fn settle(&self, value: Value) -> Value {
        match value.ty.shape().filter(|shape| shape.is_float()) {
            Some(shape) => {
                let nan = Value::splat(shape, "0x7FF8000000000000");
                self.select(&self.compare("uno", &value, &value), &nan, &value)
            }
            None => value,
        }
    }

    /// A number below `end`, which its type can hold.
    pub(crate) fn bounded(&self, shape: Shape, end: u32) -> Value {
        if self.one_in(3) {
            return Value::splat(shape, self.below(end));
        }
        let low = self.binary_by("and", &self.operand(shape), end.next_power_of_two() - 1);
        match end.is_power_of_two() {
            true => low,
            false => {
                let is_inside = self.compare("ult", &low, &Value::splat(shape, end));
                self.select(&is_inside, &low, &self.binary_by("sub", &low, end))
            }
        }
    }

    /// Returns the offset of new memory with random contents.
    pub(crate) fn reserve(&self, bytes: u32, alignment: u32) -> u32 {
        let (mut rows, filler) = (self.rows.borrow_mut(), Random::new(self.word()));
        let start = (rows[0].len() as u32).next_multiple_of(alignment);
        let end = start + bytes + filler.below(4);
        rows.iter_mut().for_each(|row| row.resize_with(end as usize, || filler.word() as u8));
        start
    }

    pub(crate) fn address(&self, offset: u32) -> Value {
        self.offset(&Value::data(), &Value::new(int(64), offset))
    }

    pub(crate) fn alignment(&self) -> u32 {
        self.pick(&[1, 1, 2, 4, 8, 16, MAX_ALIGNMENT])
    }

    /// A value that no compiler can know, and that differs from row to row.
    pub(crate) fn input(&self, ty: &Type) -> Value {
        let Some(shape) = ty.shape() else {
            return ty.leaves().into_iter().fold(Value::new(ty, "poison"), |whole, (path, leaf)| {
                self.emit(ty, format!("insertvalue {whole}, {}, {}", self.input(&leaf.into()), list(path)))
            });
        };
        let (carrier, alignment) = (shape.carrier(), self.alignment());
        let start = self.reserve(carrier.bytes(), alignment);
        for row in self.rows.borrow_mut().iter_mut() {
            let bytes: Vec<_> = (0..shape.lanes()).flat_map(|_| self.lane_bytes(shape)).collect();
            row[start as usize..][..bytes.len()].copy_from_slice(&bytes);
        }
        let bits = self.emit(carrier, format!("load {carrier}, {}, align {alignment}", self.address(start)));
        match shape.is_pointer() {
            true => self.cast("addrspacecast", &self.offset(&Value::data(), &bits), shape),
            false => self.cast(if shape.is_float() { "bitcast" } else { "trunc" }, &bits, shape),
        }
    }

    /// Writes a value to memory, where the routes are compared.
    pub(crate) fn observe(&self, value: &Value) {
        let Some(shape) = value.ty.shape() else {
            for (path, leaf) in value.ty.leaves() {
                self.observe(&self.emit(leaf, format!("extractvalue {value}, {}", list(path))));
            }
            return;
        };
        let bits = match shape.is_pointer() {
            true => self.distance(value, &Value::data(), shape.carrier()),
            false => self.cast(if shape.is_float() { "bitcast" } else { "zext" }, value, shape.carrier()),
        };
        let alignment = self.alignment();
        let address = self.address(self.reserve(shape.carrier().bytes(), alignment));
        self.line(format!("store {bits}, {address}, align {alignment}"));
    }

    /// How many bytes lie between `base` and one or many addresses in the same object.
    pub(crate) fn distance(&self, address: &Value, base: &Value, ty: Shape) -> Value {
        let mut base = self.cast("addrspacecast", base, address.shape().lane());
        if ty.is_vector() {
            base = self.offset(&base, &Value::zero(ty.with_int(32)));
        }
        self.binary("sub", &self.cast("ptrtoint", address, ty), &self.cast("ptrtoint", &base, ty))
    }
}
