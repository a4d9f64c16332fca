//! Aggregates and their parts, laid out as OpenCL C does.

use std::rc::Rc;

use module::Diagnostic;

use super::{Num, Ty, Types};
use crate::{Result, inexpressible, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub ty: Ty,
    pub offset: u64,
}

/// An array is a struct of one member, so that it can be assigned, passed and returned.
#[derive(Clone)]
pub enum Parts {
    Members { members: Vec<Member>, is_packed: bool },
    Elements { element: Ty, count: u64 },
}

impl Parts {
    pub fn count(&self) -> u64 {
        match self {
            Self::Members { members, .. } => members.len() as u64,
            Self::Elements { count, .. } => *count,
        }
    }

    /// The types of the members, or the element's once.
    pub fn types(&self) -> Vec<Ty> {
        match self {
            Self::Members { members, .. } => members.iter().map(|member| member.ty).collect(),
            Self::Elements { element, .. } => vec![*element],
        }
    }
}

pub struct Body {
    pub parts: Parts,
    pub layout: Layout,
    depth: u32,
}

pub(super) struct Aggregate {
    pub tag: String,
    /// An error while it is opaque or only declared forward, or if a part has no layout.
    pub body: Result<Rc<Body>>,
    pub is_mentioned: bool,
}

/// One part of a composite, at an index that is known.
pub struct Part {
    pub ty: Ty,
    pub offset: u64,
    /// What to append to the composite, such as `.e[2]`.
    pub selector: String,
}

impl Types<'_> {
    pub fn body(&self, ty: Ty) -> Result<Rc<Body>> {
        match ty {
            Ty::Aggregate(index) => self.aggregates.borrow()[index as usize].body.clone(),
            Ty::Inexpressible(_) => Err(self.no_layout(ty)),
            _ => Err(Diagnostic::invalid("the type is not a composite")),
        }
    }

    pub fn layout(&self, ty: Ty) -> Result<Layout> {
        let size = match ty {
            Ty::Number(number) => number.size(),
            Ty::Pointer(_) | Ty::Token(_) => self.size_type().size(),
            Ty::Aggregate(_) => return Ok(self.body(ty)?.layout),
            _ => return Err(self.no_layout(ty)),
        };
        Ok(Layout { size, alignment: size })
    }

    pub(super) fn no_layout(&self, ty: Ty) -> Diagnostic {
        match ty {
            Ty::Void => Diagnostic::invalid("void has no values"),
            Ty::Inexpressible(id) => {
                let text = self.module.definition(id).and_then(|ty| self.module.place(ty).instruction);
                inexpressible(format_args!("the type {}", text.unwrap_or_default()))
            }
            _ => {
                inexpressible("an image, sampler or pipe that is returned, pointed to or inside an aggregate")
            }
        }
    }

    pub fn part_count(&self, composite: Ty) -> Result<u64> {
        match composite {
            Ty::Number(vector) if vector.is_vector() => Ok(vector.lanes.into()),
            _ => Ok(self.body(composite)?.parts.count()),
        }
    }

    pub fn part(&self, composite: Ty, index: u64) -> Result<Part> {
        if index >= self.part_count(composite)? {
            return Err(Diagnostic::invalid(format!("the index {index} is past the end of the composite")));
        }
        let (ty, offset, selector) = match composite {
            Ty::Number(vector) => {
                (vector.lane().into(), index * vector.lane().size(), format!(".s{index:x}"))
            }
            _ => match &self.body(composite)?.parts {
                Parts::Members { members, .. } => {
                    let member = &members[index as usize];
                    (member.ty, member.offset, format!(".{}", member.name))
                }
                &Parts::Elements { element, .. } => {
                    (element, index * self.layout(element)?.size, format!(".e[{index}]"))
                }
            },
        };
        Ok(Part { ty, offset, selector })
    }

    /// The element of an array or the lane of a vector; `None` for a struct.
    pub fn element(&self, composite: Ty) -> Result<Option<Ty>> {
        Ok(match composite {
            Ty::Number(vector) if vector.is_vector() => Some(vector.lane().into()),
            _ => match self.body(composite)?.parts {
                Parts::Elements { element, .. } => Some(element),
                Parts::Members { .. } => None,
            },
        })
    }

    pub fn byte_array(&self, count: u64) -> Result<Ty> {
        if let Some(&ty) = self.byte_arrays.borrow().get(&count) {
            return Ok(ty);
        }
        let index = self.reserve(format!("bytes{count}"));
        self.complete(index, Parts::Elements { element: Num::UCHAR.into(), count })?;
        self.byte_arrays.borrow_mut().insert(count, Ty::Aggregate(index));
        Ok(Ty::Aggregate(index))
    }

    pub(super) fn reserve(&self, tag: String) -> u32 {
        let body = Err(Diagnostic::invalid(format!("the type {tag} is used where it has no body")));
        let mut aggregates = self.aggregates.borrow_mut();
        aggregates.push(Aggregate { tag, body, is_mentioned: false });
        aggregates.len() as u32 - 1
    }

    /// Lays out `parts` as the body of a reserved aggregate.
    pub(super) fn complete(&self, index: u32, mut parts: Parts) -> Result<()> {
        let mut layout = Layout { size: 0, alignment: 1 };
        match &mut parts {
            Parts::Elements { element, count } => {
                layout = self.layout(*element)?;
                layout.size = layout.size.saturating_mul(*count);
            }
            Parts::Members { members, is_packed } => {
                for member in members {
                    let Layout { size, alignment } = self.layout(member.ty)?;
                    let alignment = if *is_packed { 1 } else { alignment };
                    member.offset = layout.size.next_multiple_of(alignment);
                    // Capped, so that a long struct is refused below and does not overflow here.
                    layout.size = (member.offset + size).min(2 * limits::TYPE_BYTES);
                    layout.alignment = layout.alignment.max(alignment);
                }
                layout.size = layout.size.next_multiple_of(layout.alignment);
            }
        }
        if layout.size > limits::TYPE_BYTES || parts.count() > limits::TYPE_BYTES {
            return Err(limits::exceeded("the size of a type", limits::TYPE_BYTES));
        }
        let aggregates = parts.types().into_iter().filter(|ty| matches!(ty, Ty::Aggregate(_)));
        let depth = 1 + aggregates.filter_map(|ty| Some(self.body(ty).ok()?.depth)).max().unwrap_or(0);
        if depth > limits::TYPE_DEPTH {
            return Err(limits::exceeded("the nesting of a type", limits::TYPE_DEPTH));
        }
        self.aggregates.borrow_mut()[index as usize].body = Ok(Rc::new(Body { parts, layout, depth }));
        self.completed.borrow_mut().push(index);
        Ok(())
    }
}
