//! Blocks and functions, and which work-items run them.

use super::{Value, Writer};
use crate::types::{Type, int, list, pointer};

/// The function that is being written.
#[derive(Default)]
pub(super) struct Frame {
    /// The start of its entry block.
    variables: String,
    block: String,
    /// The values that can be used at this point.
    pub(super) available: Vec<Value>,
}

impl Writer<'_> {
    /// Lets later operations use `value` as an operand.
    pub(crate) fn offer(&self, value: &Value) {
        self.frame.borrow_mut().available.push(value.clone());
    }

    /// Writes code whose values do not dominate what follows.
    pub(crate) fn scoped<T>(&self, write: impl FnOnce() -> T) -> T {
        let count = self.frame.borrow().available.len();
        let result = write();
        self.frame.borrow_mut().available.truncate(count);
        result
    }

    /// Writes code that some work-items skip, or run more often than others.
    pub(crate) fn apart<T>(&self, write: impl FnOnce() -> T) -> T {
        let outer = self.is_together.replace(false);
        let result = write();
        self.is_together.set(outer);
        result
    }

    /// Whether a whole group runs this code, and so can meet at a barrier.
    pub(crate) fn is_together(&self) -> bool {
        self.is_together.get()
    }

    pub(crate) fn is_group(&self) -> bool {
        self.recipe.is_group
    }

    /// The number of the work-item, which is that of its row.
    pub(crate) fn item(&self) -> Value {
        self.emit(int(64), "call spir_func i64 @_Z12get_local_idj(i32 0)".into())
    }

    /// Writes the body of a loop. A kernel cannot allocate more memory each time round.
    pub(crate) fn each_round<T>(&self, write: impl FnOnce() -> T) -> T {
        let stack = self.call(pointer(0), "stacksave", &[]);
        let result = write();
        self.call_void("stackrestore", &[&stack]);
        result
    }

    pub(crate) fn only_if(&self, condition: &Value, write: impl FnOnce()) {
        let [then, join] = ["then", "join"].map(|stem| self.fresh(stem));
        self.line(format!("br {condition}, label %{then}, label %{join}"));
        self.start_block(&then);
        self.apart(|| self.scoped(write));
        self.line(format!("br label %{join}"));
        self.start_block(&join);
    }

    /// Writes a function up to its last instruction, and then goes on with the current one.
    pub(crate) fn function(&self, header: &str, write: impl FnOnce()) {
        let frame = Frame { block: "entry".into(), ..Frame::default() };
        let outer = (self.body.take(), self.frame.replace(frame));
        write();
        let (body, variables) = (self.body.replace(outer.0), self.frame.replace(outer.1).variables);
        self.define(format!("define {header}{} {{\nentry:\n{variables}{body}}}", self.recipe.attributes()));
    }

    /// Calls a new function, which returns what `compute` makes of its parameters.
    pub(crate) fn through_call(
        &self,
        ty: &Type,
        arguments: &[&Value],
        compute: impl FnOnce(&[Value]) -> Value,
    ) -> Value {
        let given: Vec<_> =
            arguments.iter().map(|value| Value::new(&value.ty, self.fresh("%given"))).collect();
        let (name, inlining) = (self.symbol("helper"), self.pick(&["", "noinline"]));
        self.function(&format!("internal spir_func {ty} {name}({}) {inlining}", list(&given)), || {
            let given: Vec<_> = given.into_iter().map(|value| self.spilled(value)).collect();
            self.line(format!("ret {}", compute(&given)));
        });
        self.emit(ty, format!("call spir_func {ty} {name}({})", list(arguments)))
    }

    /// Writes code that runs before all else in a group's kernel.
    pub(crate) fn at_kernel_start(&self, write: impl FnOnce()) {
        let outer = self.body.replace(self.prologue.take());
        write();
        self.prologue.replace(self.body.replace(outer));
    }

    /// A private variable, declared where front ends do.
    pub(crate) fn entry_variable(&self, ty: &Type) -> Value {
        let variable = Value::new(pointer(0), self.fresh("%variable"));
        self.frame.borrow_mut().variables += &format!("  {} = alloca {ty}\n", variable.name);
        variable
    }

    /// Unoptimized code keeps each value in a variable.
    pub(super) fn spilled(&self, value: Value) -> Value {
        if !self.recipe.is_unoptimized || !value.ty.suits_host_memory() {
            return value;
        }
        let variable = self.entry_variable(&value.ty);
        self.line(format!("store {value}, {variable}"));
        self.emit(&value.ty, format!("load {}, {variable}", value.ty))
    }

    pub(crate) fn start_block(&self, label: &str) {
        *self.body.borrow_mut() += &format!("{label}:\n");
        self.frame.borrow_mut().block = label.into();
    }

    pub(crate) fn block(&self) -> String {
        self.frame.borrow().block.clone()
    }
}
