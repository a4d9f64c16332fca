//! Units, functions, blocks, namespaces, modules and imports.

use ir::debug::{Fields, Kind as Class, Node};
use module::debug::dwarf::{self, LANGUAGE_OPENCL, flag};
use module::debug::{Field, Kind, Set};

use super::operands::{Debug, string_node};
use super::{Built, Reader};

/// What stands for a namespace, which has no instruction of its own.
const NAMESPACE: Kind = Kind::Module;

impl<'a> Built<'a> {
    /// Whether code can be in it.
    pub(super) fn is_local_scope(self) -> bool {
        matches!(self.kind, Kind::Function | Kind::LexicalBlock | Kind::LexicalBlockDiscriminator)
    }

    fn is_scope(self) -> bool {
        self.is_local_scope()
            || matches!(
                self.kind,
                Kind::CompilationUnit
                    | Kind::TypeComposite
                    | Kind::TypeEnum
                    | Kind::Module
                    | Kind::ModuleIntel
            )
    }
}

impl<'a> Reader<'a> {
    /// The parent, and the names and the place that most instructions state. As in clang, a unit is no scope.
    pub(super) fn declared(&mut self, debug: Debug<'a>) -> (Option<Built<'a>>, Fields<'a>) {
        let parent = self.need(debug.get(Field::Parent)).filter(|parent| parent.is_scope());
        let file = self.file_of(debug);
        let fields = Fields {
            name: self.text(debug, Field::Name),
            linkage: self.text(debug, Field::LinkageName),
            file,
            line: file.map_or(0, |_| self.number(debug, Field::Line)),
            column: self.number(debug, Field::Column),
            scope: parent.filter(|parent| parent.kind != Kind::CompilationUnit).map(|parent| parent.node),
            ..Fields::default()
        };
        (parent, fields)
    }

    pub(super) fn compile_unit(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let entry = self.found.entry_points.get(&debug.id).and_then(|&entry| self.debug(entry));
        let [identifier, path] = self.found.builds.get(&debug.id).copied().unwrap_or_default();
        let language = self.number(debug, Field::Tag);
        let special = dwarf::MORE_LANGUAGES.to_dwarf(language).filter(|_| debug.set == Set::Shader200);
        let fields = Fields {
            number: special.or(dwarf::LANGUAGES.to_dwarf(language)).unwrap_or(LANGUAGE_OPENCL),
            file: self.file_of(debug),
            name: (self.text(debug, Field::Producer))
                .or_else(|| self.text(entry?, Field::Producer))
                .or_else(|| string_node(self.context, self.found.producer.as_deref()?)),
            value: entry.and_then(|entry| self.text(entry, Field::Arguments)),
            // Anything longer is no 64-bit number, and many units could name one long string.
            offset: self
                .string_words(identifier)
                .filter(|words| words.len() < 8)
                .and_then(|words| crate::words::text(words).parse().ok())
                .unwrap_or(0),
            linkage: self.string(path),
            is_optimized: self.found.is_optimized,
            ..Fields::default()
        };
        self.dwarf_version = self.dwarf_version.max(self.number(debug, Field::DwarfVersion));
        self.add_unit(fields)
    }

    fn add_unit(&mut self, fields: Fields<'a>) -> Option<Built<'a>> {
        let file = fields.file.or_else(|| self.file(string_node(self.context, "<unknown>"), "", ""));
        let built = self.make(Kind::CompilationUnit, &Fields { kind: Class::Unit, file, ..fields })?;
        self.units.push(built.node);
        Some(Built { unit: Some(built.node), ..built })
    }

    /// The unit of what names none. If there is none, one is made, with `file`.
    pub(super) fn any_unit(&mut self, file: Option<Node<'a>>) -> Option<Node<'a>> {
        self.units.first().copied().or_else(|| {
            let is_marked = !self.found.has_functions;
            self.add_unit(Fields { number: LANGUAGE_OPENCL, file, is_marked, ..Fields::default() })?.unit
        })
    }

    /// A definition gets its type later, from `lists`, since the type may be declared inside it.
    pub(super) fn subprogram(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let ((parent, declared), flags) = (self.declared(debug), self.number(debug, Field::Flags));
        let mut fields = Fields {
            kind: Class::Subprogram,
            scope: declared.scope.or(declared.file),
            flags: dwarf::llvm_flags(flags),
            is_local: flags & flag::LOCAL != 0,
            is_optimized: flags & flag::OPTIMIZED != 0,
            ..declared
        };
        if debug.kind == Kind::FunctionDeclaration {
            fields.ty = self
                .need(debug.get(Field::Type))
                .filter(|ty| ty.kind == Kind::TypeFunction)
                .map(|ty| ty.node);
            fields.ty = fields.ty.or_else(|| self.empty_function_type());
            return self.make_in(parent, debug.kind, &fields);
        }
        let declaration =
            self.need(debug.get(Field::Declaration)).filter(|built| built.kind == Kind::FunctionDeclaration);
        fields.declaration = declaration.map(|declaration| declaration.node);
        fields.number = self.number(debug, Field::ScopeLine);
        fields.value = self.text(debug, Field::TargetName);
        fields.parameters = self.found.templates.contains(&debug.id).then(|| self.list([])).flatten();
        fields.is_marked = self.found.main_functions.contains(&debug.id);
        fields.unit = parent.and_then(|parent| parent.unit);
        self.define_subprogram(fields)
    }

    pub(super) fn define_subprogram(&mut self, fields: Fields<'a>) -> Option<Built<'a>> {
        self.depth_of_next()?;
        let (unit, ty) = (fields.unit.or_else(|| self.any_unit(fields.file)), self.empty_function_type());
        let built = self.make(
            Kind::Function,
            &Fields { kind: Class::Subprogram, is_definition: true, unit, ty, ..fields },
        )?;
        Some(Built { subprogram: Some(built.node), unit, ..built })
    }

    pub(super) fn empty_function_type(&self) -> Option<Node<'a>> {
        self.context.debug_node(&Fields {
            kind: Class::FunctionType,
            elements: self.list([]),
            ..Fields::default()
        })
    }

    pub(super) fn block(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let (parent, declared) = self.declared(debug);
        let is_local = parent.is_some_and(Built::is_local_scope);
        if !is_local && debug.kind == Kind::LexicalBlock && debug.get(Field::Name).is_some() {
            let is_marked = self.size(debug, Field::IsInline) != 0;
            return self.make_in(
                parent,
                NAMESPACE,
                &Fields { kind: Class::Namespace, is_marked, ..declared },
            );
        }
        let outer_file = parent.filter(|_| is_local)?.node.fields().file;
        let is_of_file = debug.kind == Kind::LexicalBlockDiscriminator
            || declared.line <= 1 && declared.column == 0 && declared.file != outer_file;
        let fields = Fields {
            kind: if is_of_file && declared.file.is_some() { Class::BlockFile } else { Class::Block },
            file: declared.file.or(outer_file),
            number: self.number(debug, Field::Number),
            column: if declared.line == 0 { 0 } else { declared.column },
            ..declared
        };
        self.make_in(parent, debug.kind, &fields)
    }

    pub(super) fn module(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let (parent, declared) = self.declared(debug);
        let [macros, path, notes] =
            [Field::Macros, Field::IncludePath, Field::ApiNotes].map(|field| self.text(debug, field));
        let fields = Fields {
            kind: Class::Module,
            // Our writer repeats the parent there, since readers differ on which of the two comes first.
            line: if debug.get(Field::Line) == debug.get(Field::Parent) { 0 } else { declared.line },
            is_definition: self.number(debug, Field::IsDeclaration) == 0,
            extra: [macros, path, notes, None],
            ..declared
        };
        self.make_in(parent, debug.kind, &fields)
    }

    pub(super) fn import(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let ((parent, declared), entity) = (self.declared(debug), self.need(debug.get(Field::Value)));
        let fields = Fields {
            kind: Class::Import,
            tag: dwarf::IMPORTS.to_dwarf(self.number(debug, Field::Tag))?,
            scope: Some(parent?.node),
            value: Some(entity?.node),
            ..declared
        };
        self.make_in(parent, debug.kind, &fields)
    }

    pub(super) fn inlined_at(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let scope = self.need(debug.get(Field::Parent)).filter(|scope| scope.is_local_scope());
        let outer = self.need(debug.get(Field::InlinedAt)).filter(|outer| outer.kind == Kind::InlinedAt);
        let fields = Fields {
            kind: Class::Location,
            scope: Some(scope?.node),
            line: self.number(debug, Field::Line),
            column: self.number(debug, Field::Column),
            value: outer.map(|outer| outer.node),
            is_definition: true,
            ..Fields::default()
        };
        self.make_in(outer.or(scope), debug.kind, &fields)
    }
}
