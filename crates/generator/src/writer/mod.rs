//! Writes the text of one program, operation by operation.

mod flow;
mod instructions;
mod memory;
mod value;

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::ops::Deref;

pub(crate) use memory::MAX_ALIGNMENT;
pub(crate) use value::Value;

use crate::batch::ROWS;
use crate::operations;
use crate::program::{Node, Recipe};
use crate::random::Random;
use crate::types::{Shape, Type};

/// The start of a line that only the reference runs, and the end of one that only the other routes do.
pub(crate) const HOST_ONLY: &str = ";host";
pub(crate) const NOT_ON_HOST: &str = ";not on host";

pub(crate) struct Writer<'r> {
    recipe: &'r Recipe,
    /// The choices of the node that is being written.
    random: Random,
    depth: Cell<u32>,
    names: Cell<u32>,
    body: RefCell<String>,
    frame: RefCell<flow::Frame>,
    is_together: Cell<bool>,
    /// The first instructions of a group's kernel.
    pub(crate) prologue: RefCell<String>,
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
            random: Random::without(recipe.seed, &recipe.without),
            depth: Cell::default(),
            names: Cell::default(),
            body: RefCell::default(),
            frame: RefCell::default(),
            is_together: Cell::new(recipe.is_group),
            prologue: RefCell::default(),
            globals: RefCell::default(),
            rows: RefCell::default(),
            nodes: RefCell::default(),
        };
        writer.reserve(memory::TABLE_BYTES, 1);
        writer
    }

    /// Computes a value by an operation that follows from the node's seed alone.
    pub(crate) fn grow(&self, node: &Node) -> Value {
        let outer_depth = self.depth.replace(node.depth);
        let value = self.random.with_seed(node.seed, || {
            if self.recipe.pruned.contains(&node.seed) {
                return self.input(&node.ty);
            }
            let value = operations::compute(self, &node.ty);
            self.nodes.borrow_mut().push(node.clone());
            if node.seed == self.recipe.root.seed || self.one_in(2) {
                self.observe(&value);
            }
            value
        });
        self.depth.set(outer_depth);
        self.offer(&value);
        value
    }

    /// Any value of a type: an earlier one, a constant, an input or the result of another operation.
    pub(crate) fn operand(&self, ty: impl Into<Type>) -> Value {
        let (ty, own) = (ty.into(), self.fork());
        let seed = own.word();
        let earlier: Vec<_> =
            self.frame.borrow().available.iter().filter(|value| value.ty == ty).cloned().collect();
        self.spilled(match own.below(12) {
            0..3 if !earlier.is_empty() => own.pick(&earlier),
            3 | 4 if !ty.has_pointers() => Value::new(&ty, own.constant(&ty)),
            5..10 if self.depth.get() > 0 => self.grow(&Node { seed, ty, depth: self.depth.get() - 1 }),
            _ => self.random.with_seed(seed, || self.input(&ty)),
        })
    }

    /// The address space of pointers that may lead anywhere. Some front ends use 0. That changes how a whole
    /// module is compiled, so it goes by runs of seeds.
    pub(crate) fn flat_space(&self) -> u32 {
        if self.recipe.seed % 400 < 100 { 0 } else { 4 }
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
}
