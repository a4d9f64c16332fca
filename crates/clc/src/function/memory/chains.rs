//! Access chains, by C's own indexing or by integer arithmetic.

use module::Instruction;

use crate::Result;
use crate::chains::{Chain, Path, Step};
use crate::function::{Body, Value, matched};
use crate::syntax::{grouped, primary};
use crate::types::{Pointer, Ty};

impl Body<'_, '_> {
    pub fn access_chain(&mut self, instruction: Instruction<'_>, chain: &Chain<'_>) -> Result<()> {
        let (program, types) = (self.program, &self.program.types);
        let (from, base) = self.pointer(chain.base)?;
        let result = self.derived_pointer(chain.base, from, self.result_pointer(instruction)?);
        matched(result.space == from.space, "the base and the result differ in their storage class")?;
        let path = chain.walk(base.ty, types, &program.constants)?;
        let offset = path.constant_offset(&program.constants);
        let is_inside = offset.is_some_and(|offset| {
            offset == 0
                || base.text.starts_with('&')
                    && self.size_of_pointee(from).is_some_and(|size| size > offset as u64)
        });
        let text = match chain.is_in_bounds || is_inside {
            true => self.typed_address(&base, from, &path, result)?,
            false => self.wrapping_address(&base, &path, result)?,
        };
        let mut origin = base.origin;
        origin.target = origin
            .target
            .zip(offset)
            .map(|((variable, start), offset)| (variable, start.wrapping_add(offset)));
        self.declare(instruction.result, Ty::Pointer(result), &text, origin)?;
        if let (Ty::Pointer(element), Some(_)) = (path.start, path.steps.first()) {
            types.rely_on_pointer_width(element.space);
        }
        Ok(())
    }

    /// The address by C's own indexing, which promises to stay inside the object.
    fn typed_address(&self, base: &Value, from: Pointer, path: &Path, result: Pointer) -> Result<String> {
        let types = &self.program.types;
        let start = types.stored(path.start);
        let mut address = match path.steps.is_empty() || start == types.pointee(from) {
            true => base.text.to_string(),
            false => format!("({}){}", types.spell_pointer(from.space, start)?, base.text),
        };
        let mut steps = path.steps.iter().peekable();
        let index = |step: &Step| match *step {
            Step::Element { index, .. } | Step::Array { index, .. } | Step::Lane { index, .. } => {
                self.signed_integer(index)
            }
            Step::Member(_) => Ok(String::new()),
        };
        let is_selector = |step: &&Step| matches!(step, Step::Array { .. } | Step::Member(_));
        let element = steps.next_if(|step| matches!(step, Step::Element { .. })).map(index).transpose()?;
        let mut selectors = String::new();
        while let Some(step) = steps.next_if(is_selector) {
            selectors += &if let Step::Member(part) = step {
                part.selector.clone()
            } else {
                format!(".e[{}]", index(step)?)
            };
        }
        address = match (element, address.strip_prefix('&')) {
            (None, _) if selectors.is_empty() => address,
            (Some(element), _) if selectors.is_empty() => format!("{address} + {element}"),
            (Some(element), _) => format!("&{}[{element}]{selectors}", primary(&address)),
            (None, Some(variable)) => format!("&{variable}{selectors}"),
            (None, None) => format!("&{}->{}", primary(&address), &selectors[1..]),
        };
        let reached = if path.steps.is_empty() { types.pointee(from) } else { types.stored(path.end) };
        // A lane has no address of its own in OpenCL C.
        if let Some(lane) = steps.next() {
            address = format!(
                "({}){} + {}",
                types.spell_pointer(from.space, reached)?,
                grouped(&address),
                index(lane)?
            );
        }
        Ok(match reached == types.pointee(result) {
            true => address,
            false => format!("({}){}", types.spell(Ty::Pointer(result))?, grouped(&address)),
        })
    }

    /// The address by integer arithmetic, since a pointer that leaves its object is undefined in C.
    fn wrapping_address(&self, base: &Value, path: &Path, result: Pointer) -> Result<String> {
        self.program.types.disguise_address(result.space);
        let mut sum = format!("(uintptr_t){}", base.text);
        for step in &path.steps {
            sum += &match *step {
                Step::Member(ref part) => format!(" + {}", part.offset),
                Step::Element { index, stride }
                | Step::Array { index, stride }
                | Step::Lane { index, stride } => {
                    let scale = if stride == 1 { String::new() } else { format!(" * {stride}u") };
                    format!(" + (uintptr_t){}{scale}", self.signed_integer(index)?)
                }
            };
        }
        // The offsets are those of the module, so the output must define, and so check, the layout.
        self.program.types.spell_pointer(result.space, path.start)?;
        Ok(format!("({})({sum})", self.program.types.spell(Ty::Pointer(result))?))
    }
}
