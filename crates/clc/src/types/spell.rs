//! Types as C text. What is spelled is noted, so that the output defines and enables only what it uses.

use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{Kind, Num, Parts, Space, Token, Ty, Types};
use crate::syntax::declarator;
use crate::{Result, dialect, limits};

#[derive(Default)]
pub(super) struct Mentions {
    aggregates: Vec<u32>,
    aliases: FxHashMap<(Ty, u64), String>,
    alias_definitions: String,
    /// The address spaces whose pointers must be as wide as the module says.
    sized_spaces: BTreeSet<Space>,
    /// Whether an address in local memory can become an integer or a generic pointer.
    disguises_local_addresses: bool,
}

fn extension(number: Num) -> Option<&'static str> {
    match (number.kind, number.bits) {
        (Kind::Float, 16) => Some(dialect::FP16),
        (Kind::Float, 64) => Some(dialect::FP64),
        _ => None,
    }
}

impl Types<'_> {
    /// The type of a value.
    pub fn spell(&self, ty: Ty) -> Result<String> {
        self.layout(ty)?;
        let (mut target, mut spaces) = (ty, Vec::new());
        while let Ty::Pointer(pointer) = target {
            if pointer.space == Space::Generic {
                self.dialect.need_2_0("generic pointers")?;
            }
            spaces.push(pointer.space.keyword());
            target = self.pointee(pointer);
        }
        let Some(innermost) = spaces.pop() else { return self.spell_direct(target) };
        let mut text = match target {
            // A pointer to `half` needs no extension.
            Ty::Number(Num::HALF) => format!("{innermost} half *"),
            Ty::Void | Ty::Inexpressible(_) => format!("{innermost} void *"),
            Ty::Token(Token::Event) if !matches!(innermost, "private" | "generic") => {
                format!("{innermost} void *")
            }
            _ => format!("{innermost} {} *", self.spell_direct(target)?),
        };
        for space in spaces.iter().rev() {
            let _ = write!(text, "{space} *");
        }
        Ok(text)
    }

    fn spell_direct(&self, ty: Ty) -> Result<String> {
        match ty {
            Ty::Number(number) => {
                self.mention_number(number);
                Ok(number.to_string())
            }
            Ty::Aggregate(index) => {
                let aggregate = &mut self.aggregates.borrow_mut()[index as usize];
                if !std::mem::replace(&mut aggregate.is_mentioned, true) {
                    self.mentions.borrow_mut().aggregates.push(index);
                }
                Ok(format!("struct {}", aggregate.tag))
            }
            Ty::Token(token) => {
                if token != Token::Event {
                    self.dialect.need_2_0(token.name())?;
                }
                Ok(token.name().into())
            }
            _ => Err(self.no_layout(ty)),
        }
    }

    pub fn mention_number(&self, number: Num) {
        if let Some(extension) = extension(number) {
            self.dialect.need_extension(extension);
        }
    }

    /// Whether the output can name `number` with the extensions that it needs so far.
    pub fn is_enabled(&self, number: Num) -> bool {
        extension(number).is_none_or(|extension| self.dialect.uses(extension))
    }

    /// Notes that the output is right only where pointers into `space` have the module's width.
    pub fn rely_on_pointer_width(&self, space: Space) {
        self.mentions.borrow_mut().sized_spaces.insert(space);
    }

    /// Notes that a pointer into `space` becomes an integer or a generic pointer.
    pub fn disguise_address(&self, space: Space) {
        self.mentions.borrow_mut().disguises_local_addresses |= space == Space::Local;
    }

    pub fn disguises_local_addresses(&self) -> bool {
        self.mentions.borrow().disguises_local_addresses
    }

    pub fn spell_pointer(&self, space: Space, pointee: Ty) -> Result<String> {
        self.spell(self.pointer_to(space, pointee))
    }

    /// A name for `ty` through which memory of any type can be reached at this alignment.
    pub fn alias(&self, ty: Ty, alignment: u64) -> Result<String> {
        let ty = ty.pointer().map_or(ty, |pointer| self.pointer_to(pointer.space, Ty::Void));
        let is_natural = alignment == self.layout(ty)?.alignment;
        if let Some(name) = self.mentions.borrow().aliases.get(&(ty, alignment)) {
            return Ok(name.clone());
        }
        let spelled = self.spell(ty)?;
        let stem = match ty {
            Ty::Aggregate(_) if is_natural => return Ok(spelled),
            Ty::Pointer(pointer) => format!("{}_pointer", pointer.space.keyword()),
            Ty::Number(number) if number.kind == Kind::Bool && number.is_vector() => {
                format!("bool{}", number.lanes)
            }
            _ => spelled.replace(' ', "_"),
        };
        let (name, aligned) = match is_natural {
            true => (format!("any_{stem}_t"), String::new()),
            false => (format!("any_{stem}_align{alignment}"), format!(", aligned({alignment})")),
        };
        let name = self.names.unclaimed(name);
        let mut mentions = self.mentions.borrow_mut();
        let definition = declarator(&spelled, &format!("__attribute__((may_alias{aligned})) {name}"));
        let _ = writeln!(mentions.alias_definitions, "typedef {definition};");
        mentions.aliases.insert((ty, alignment), name.clone());
        Ok(name)
    }

    /// The type in which an aggregate holds a part of type `ty`.
    pub fn stored(&self, ty: Ty) -> Ty {
        if matches!(ty, Ty::Token(_)) { self.size_type().into() } else { ty }
    }

    /// Defines all that was spelled so far.
    pub fn definitions(&self) -> Result<String> {
        let (mut tags, mut bodies, mut bytes) = (String::new(), FxHashMap::default(), 0);
        // Spelling a body mentions further aggregates.
        for position in 0.. {
            let Some(index) = self.mentions.borrow().aggregates.get(position).copied() else { break };
            let _ = writeln!(tags, "{};", self.spell_direct(Ty::Aggregate(index))?);
            if let Ok(body) = self.body(Ty::Aggregate(index)) {
                let text = self.define(index, &body.parts)?;
                bytes += text.len();
                limits::check_output(bytes)?;
                bodies.insert(index, text);
            }
        }
        let mut text = tags;
        text.extend(self.completed.borrow().iter().filter_map(|index| bodies.remove(index)));
        let mentions = self.mentions.borrow();
        if !mentions.alias_definitions.is_empty() {
            text += "\n// Memory is reached through these, so that any object can be read as any type.\n";
            text += &mentions.alias_definitions;
        }
        for space in &mentions.sized_spaces {
            let (space, bits) = (space.keyword(), self.pointer_bits);
            let name = self.names.unclaimed(format!("{space}_pointers_must_have_{bits}_bits"));
            let _ = writeln!(text, "typedef char {name}[sizeof({space} void *) == {} ? 1 : -1];", bits / 8);
        }
        Ok(text)
    }

    fn define(&self, index: u32, parts: &Parts) -> Result<String> {
        let field = |ty: Ty, name: &str| {
            if let Some(pointer) = ty.pointer() {
                self.rely_on_pointer_width(pointer.space);
            }
            Ok(format!("    {};\n", declarator(&self.spell(self.stored(ty))?, name)))
        };
        let (packed, fields) = match parts {
            Parts::Elements { element, count } => ("", field(*element, &format!("e[{count}]"))?),
            Parts::Members { members, is_packed } => (
                if *is_packed { ", packed" } else { "" },
                members.iter().map(|member| field(member.ty, &member.name)).collect::<Result<String>>()?,
            ),
        };
        let tag = &self.aggregates.borrow()[index as usize].tag;
        Ok(format!("\nstruct __attribute__((may_alias{packed})) {tag} {{\n{fields}}};\n"))
    }
}
