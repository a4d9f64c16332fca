//! Reads the part of the Itanium grammar that built-ins use: functions outside any namespace.

use crate::signature::{NUMBERS, split_number};
use crate::{Number, Signature, Type};

/// Built-ins stay far below this many types, counting what substitutions repeat. It bounds time and depth.
const MAX_TYPES: usize = 256;

/// `None` unless `symbol` is the mangled name of a function at global scope.
pub fn demangle(symbol: &str) -> Option<Signature> {
    let mut reader = Reader::new(symbol)?;
    let name = reader.name()?.to_owned();
    let mut parameters = Vec::new();
    if !reader.rest.starts_with('I') || reader.template_head(&name).is_some() {
        parameters.extend(std::iter::from_fn(|| reader.ty()).filter(|ty| *ty != Type::Void));
    }
    Some(Signature { name, parameters })
}

/// The result type, which only a template's mangled name has.
pub fn template_result(symbol: &str) -> Option<Type> {
    let mut reader = Reader::new(symbol)?;
    let name = reader.name()?;
    reader.rest.starts_with('I').then(|| reader.template_head(name))?
}

struct Reader<'s> {
    rest: &'s str,
    /// What `S_`, `S0_` and so on stand for.
    seen: Vec<Type>,
    /// What `T_`, `T0_` and so on stand for.
    template_arguments: Vec<Type>,
    budget: usize,
}

impl<'s> Reader<'s> {
    fn new(symbol: &'s str) -> Option<Self> {
        Some(Self {
            rest: symbol.strip_prefix("_Z")?,
            seen: Vec::new(),
            template_arguments: Vec::new(),
            budget: MAX_TYPES,
        })
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn decimal(&mut self) -> Option<u32> {
        let (number, rest) = split_number(self.rest);
        self.rest = rest;
        number
    }

    fn name(&mut self) -> Option<&'s str> {
        let length = self.decimal()? as usize;
        let (name, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(name)
    }

    fn until(&mut self, end: char) -> Option<&'s str> {
        let (text, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(text)
    }

    /// A template's arguments and its return type, which stand before the parameters.
    fn template_head(&mut self, name: &str) -> Option<Type> {
        self.seen.push(Type::Named(name.into()));
        self.template_arguments = self.arguments()?;
        self.ty()
    }

    fn arguments(&mut self) -> Option<Vec<Type>> {
        self.eat("I");
        let mut arguments = Vec::new();
        while !self.eat("E") {
            let is_literal = self.eat("L");
            arguments.push(self.ty()?);
            if is_literal {
                self.until('E')?;
            }
        }
        Some(arguments)
    }

    /// The type that `S…_` or `T…_` refers to, after its letter.
    fn reference(&mut self, is_template: bool) -> Option<Type> {
        let digits = self.until('_')?;
        let position =
            if digits.is_empty() { 0 } else { usize::from_str_radix(digits, 36).ok()?.checked_add(1)? };
        let ty = if is_template { &self.template_arguments } else { &self.seen }.get(position)?;
        let mut inner = ty;
        while let Type::Pointer(next) | Type::Atomic(next) | Type::Qualified { inner: next, .. } = inner {
            self.budget = self.budget.checked_sub(1)?;
            inner = next;
        }
        Some(ty.clone())
    }

    fn number(&mut self) -> Option<Number> {
        if let Some(row) = NUMBERS.iter().find(|row| self.eat(row.2)) {
            return Some(row.0);
        }
        let kind =
            if self.eat("DB") { Number::Signed } else { self.eat("DU").then_some(Number::Unsigned)? };
        Some(kind(self.until('_')?.parse().ok()?))
    }

    fn ty(&mut self) -> Option<Type> {
        self.budget = self.budget.checked_sub(1)?;
        if let Some(number) = self.number() {
            return Some(Type::Scalar(number));
        }
        let ty = match *self.rest.as_bytes().first()? {
            b'v' if self.eat("v") => return Some(Type::Void),
            b'z' if self.eat("z") => return Some(Type::Ellipsis),
            b'S' if self.eat("S") => return self.reference(false),
            b'T' if self.eat("T") => self.reference(true)?,
            b'P' | b'R' if self.eat("P") || self.eat("R") => Type::Pointer(Box::new(self.ty()?)),
            b'D' if self.eat("Dv") => {
                let lanes = self.until('_')?.parse().ok()?;
                Type::Vector(self.number()?, lanes)
            }
            b'U' if self.eat("U7_Atomic") => Type::Atomic(Box::new(self.ty()?)),
            b'U' | b'r' | b'V' | b'K' => self.qualified()?,
            b'N' if self.eat("N") => return self.nested_name(),
            _ => Type::Named(self.name()?.into()),
        };
        self.seen.push(ty.clone());
        Some(ty)
    }

    fn qualified(&mut self) -> Option<Type> {
        let space = if self.eat("U") { self.name()?.strip_prefix("AS")?.parse().ok()? } else { 0 };
        self.eat("r");
        let (is_volatile, is_const) = (self.eat("V"), self.eat("K"));
        Some(Type::Qualified { inner: Box::new(self.ty()?), space, is_const, is_volatile })
    }

    /// A type in a namespace, known here by its last component. Each prefix can be referred to later.
    fn nested_name(&mut self) -> Option<Type> {
        let mut last = if self.eat("S") { Some(self.reference(false)?) } else { None };
        while !self.eat("E") {
            self.budget = self.budget.checked_sub(1)?;
            if self.rest.starts_with('I') {
                self.arguments()?;
            } else {
                last = Some(Type::Named(self.name()?.into()));
            }
            self.seen.push(last.clone()?);
        }
        last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_from_clang_survive_a_round_trip() {
        for symbol in [
            "_Z12get_work_dimv",
            "_Z5clampDv4_jS_S_",
            "_Z6vload4mPU3AS1Kf",
            "_Z5fractDv2_DhPU3AS3S_",
            "_Z8shuffle2Dv4_cS_Dv8_h",
            "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f",
            "_Z25atomic_fetch_add_explicitPU3AS4VU7_Atomicii12memory_order",
            "_Z21async_work_group_copyPU3AS3Dv2_fPU3AS1KS_m9ocl_event",
        ] {
            assert_eq!(demangle(symbol).unwrap().mangle(), symbol);
        }
    }

    #[test]
    fn templates_and_namespaces_give_their_parameters() {
        let read = demangle("_Z17__spirv_ImageReadIDv4_j14ocl_image2d_roDv2_iET_T0_T1_").unwrap();
        assert_eq!(
            read.parameters,
            [Type::Named("ocl_image2d_ro".into()), Type::Vector(Number::Signed(32), 2)]
        );
        let add =
            demangle("_Z18__spirv_AtomicIAddPU3AS1jN5__spv5Scope4FlagENS1_19MemorySemanticsMask4FlagEj")
                .unwrap();
        assert_eq!(add.parameters.len(), 4);
        assert_eq!(add.parameters[0].number(), Some(Number::Unsigned(32)));
    }

    #[test]
    fn broken_names_stop_early() {
        assert_eq!(demangle("_ZN2ns3sinEf"), None);
        assert_eq!(demangle("_Z99x"), None);
        assert_eq!(demangle(&format!("_Z1fi{}", "P".repeat(100_000))).unwrap().parameters.len(), 1);
    }
}
