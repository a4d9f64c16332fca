//! One walk over the debug instructions, for what is said about one somewhere other than in it.

use module::Id;
use module::debug::dwarf::flag;
use module::debug::{Field, Kind, PRODUCER_PREFIX, Set};
use module::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::operands::Debug;

/// What a forward declaration shares with its definition.
pub(super) type Identity = [Option<u32>; 6];

#[derive(Default)]
pub(super) struct Found {
    pub(super) sets: FxHashMap<Id, Set>,
    /// The instructions that describe something, in order.
    pub(super) descriptions: Vec<Id>,
    /// By member, the first type that lists it.
    pub(super) owners: FxHashMap<Id, Id>,
    pub(super) definitions: FxHashMap<Identity, Id>,
    /// By OpFunction, its DebugFunction.
    pub(super) functions: FxHashMap<Id, Id>,
    pub(super) has_functions: bool,
    pub(super) is_optimized: bool,
    pub(super) templates: FxHashSet<Id>,
    /// By unit, a DebugEntryPoint.
    pub(super) entry_points: FxHashMap<Id, Id>,
    /// The entry points that are no kernels.
    pub(super) main_functions: FxHashSet<Id>,
    /// By unit, the strings of its build identifier and storage path.
    pub(super) builds: FxHashMap<Id, [Option<Id>; 2]>,
    pub(super) producer: Option<String>,
    /// Some versions of llvm-spirv write an argument's position as a literal in every set.
    pub(super) has_literal_arguments: bool,
}

pub(super) fn identity(composite: Debug<'_>) -> Identity {
    [Field::Name, Field::LinkageName, Field::Tag, Field::Source, Field::Line, Field::Parent]
        .map(|field| composite.get(field))
}

impl<'a> Reader<'a> {
    pub(super) fn survey_instructions(&mut self) {
        let input = self.survey.input;
        self.found.sets =
            input.extended_sets().filter_map(|(id, name)| Some((id, Set::named(name)?))).collect();
        let (mut build, mut last_unit) = ([None; 2], None);
        for instruction in input.instructions() {
            if instruction.opcode() == Op::ModuleProcessed {
                let producer =
                    crate::words::text(instruction.operands).strip_prefix(PRODUCER_PREFIX).map(String::from);
                self.found.producer = self.found.producer.take().or(producer);
            }
            let Some(debug) = self.decode(instruction) else { continue };
            match debug.kind {
                Kind::BuildIdentifier => build[0] = debug.get(Field::Text),
                Kind::StoragePath => build[1] = debug.get(Field::Text),
                Kind::CompilationUnit => {
                    self.found.builds.insert(debug.id, std::mem::take(&mut build));
                    last_unit = Some(debug.id);
                }
                _ => {}
            }
            self.note(debug);
        }
        self.found.builds.extend(last_unit.filter(|_| build != [None; 2]).map(|unit| (unit, build)));
        for entry in &self.survey.entry_points {
            self.found
                .functions
                .get(&entry.function)
                .inspect(|kernel| _ = self.found.main_functions.remove(kernel));
        }
    }

    fn note(&mut self, debug: Debug<'a>) {
        let is_function = |id: &Id| self.survey.outline(*id).is_some();
        match debug.kind {
            Kind::Scope | Kind::NoScope | Kind::Line | Kind::NoLine | Kind::Declare | Kind::Value => return,
            Kind::TypeComposite => {
                debug
                    .rest()
                    .iter()
                    .for_each(|&member| _ = self.found.owners.entry(member).or_insert(debug.id));
                if self.number(debug, Field::Flags) & flag::FORWARD == 0 {
                    self.found.definitions.entry(identity(debug)).or_insert(debug.id);
                }
            }
            Kind::Function => {
                // llvm-spirv 16 keeps this operand in the non-semantic sets, where the declaration belongs.
                let function = debug.get(Field::Value).or(debug.get(Field::Declaration)).filter(is_function);
                self.found.functions.extend(function.map(|function| (function, debug.id)));
                self.found.has_functions = true;
                self.found.is_optimized |= self.number(debug, Field::Flags) & flag::OPTIMIZED != 0;
            }
            Kind::FunctionDefinition => {
                self.found.functions.extend(debug.get(Field::Value).zip(debug.get(Field::Parent)))
            }
            Kind::TypeTemplate => self.found.templates.extend(debug.get(Field::Type)),
            Kind::EntryPoint => {
                self.found.entry_points.extend(debug.get(Field::Parent).map(|unit| (unit, debug.id)));
                self.found.main_functions.extend(debug.get(Field::Value));
            }
            Kind::LocalVariable => {
                let position = debug.get(Field::Number);
                self.found.has_literal_arguments |=
                    self.is_translators(debug.set) && position.is_some() && self.integer(position).is_none();
            }
            _ => {}
        }
        self.found.descriptions.push(debug.id);
    }
}
