//! Units, functions, blocks, namespaces, modules and imports.

use ir::Function;
use ir::debug::{Fields, Kind as Class, Node};
use module::Operand::LiteralString;
use module::debug::dwarf::{self, flag};
use module::debug::{Field, Kind, PRODUCER_PREFIX, Set};
use module::spirv::Op;
use module::{Code, Id, Section, Version};

use super::operands::HEAD_WORDS;
use super::{Entry, Late, Writer, listed};

/// What llvm-spirv states as the version of the debug info's format.
const FORMAT_VERSION: u32 = 0x1_0000;

impl<'c> Writer<'_, 'c> {
    /// Where something is declared: its source, line, column and parent.
    pub(super) fn place(&mut self, fields: &Fields<'c>) -> [(Field, u32); 4] {
        [
            (Field::Source, self.source(fields.file)),
            (Field::Line, fields.line),
            (Field::Column, fields.column),
            (Field::Parent, self.parent(fields.scope, fields.unit)),
        ]
    }

    /// The innermost scope that may be a parent, or else `unit`, or else the current unit.
    fn parent(&mut self, scope: Option<Node<'c>>, unit: Option<Node<'c>>) -> Id {
        const MOST_SKIPPED: usize = 16;
        for scope in std::iter::successors(scope, |scope| scope.fields().scope).take(MOST_SKIPPED) {
            match self.need(Some(scope)) {
                Some(entry) if self.is_parent(entry.kind) => return entry.id,
                _ if !self.is_ready() => return 0,
                _ => {}
            }
        }
        let unit = self.need(unit.or(Some(self.unit)));
        self.or_none(unit)
    }

    fn is_parent(&self, kind: Kind) -> bool {
        match kind {
            Kind::CompilationUnit
            | Kind::Function
            | Kind::LexicalBlock
            | Kind::TypeComposite
            | Kind::Module => true,
            Kind::LexicalBlockDiscriminator | Kind::ModuleIntel => !self.is_validated(),
            _ => false,
        }
    }

    /// The id of a function, or of a block within one.
    pub(super) fn need_local_scope(&mut self, scope: Option<Node<'c>>) -> Option<Id> {
        self.need(scope).filter(|entry| entry.kind != Kind::FunctionDeclaration).map(|entry| entry.id)
    }

    pub(super) fn compile_unit(&mut self, node: Node<'c>, unit: &Fields<'c>) -> Option<Entry> {
        let has_build = unit.offset != 0 || unit.linkage.is_some();
        if has_build && self.set.is_non_semantic() && !std::mem::replace(&mut self.has_build_identifier, true)
        {
            let (identifier, path) = (self.string(&unit.offset.to_string()), self.text(unit.linkage));
            self.write(Kind::BuildIdentifier, &[(Field::Text, identifier), (Field::Flags, 0)], &[]);
            self.write(Kind::StoragePath, &[(Field::Text, path)], &[]);
        }
        let is_200 = self.set == Set::Shader200;
        let language = dwarf::MORE_LANGUAGES.to_spirv(unit.number).filter(|_| is_200);
        let mut operands = vec![
            (Field::Version, FORMAT_VERSION),
            (Field::DwarfVersion, self.dwarf_version),
            (Field::Source, self.source(unit.file)),
            (Field::Tag, language.or(dwarf::LANGUAGES.to_spirv(unit.number)).unwrap_or(0)),
        ];
        operands.extend(is_200.then(|| (Field::Producer, self.text(unit.name))));
        let entry = self.write(Kind::CompilationUnit, &operands, &[])?;
        self.unit = node;
        for item in unit.extra.into_iter().flat_map(listed) {
            match item.fields().kind {
                Class::GlobalExpression => self.note_global(item, None),
                _ => self.postpone(Late::Node(item)),
            }
        }
        Some(entry)
    }

    /// The non-semantic sets have it in DebugEntryPoint.
    pub(super) fn name_producer(&mut self, unit: Node<'c>, version: Version) {
        let producer = unit.fields().name.and_then(Node::string);
        if let Some(producer) = producer.filter(|_| !self.set.is_non_semantic() && version >= Version::V1_1) {
            let text =
                PRODUCER_PREFIX.chars().chain(producer.chars().take_while(|&next| next != '\0').take(1000));
            self.out.push(Section::Names, Op::ModuleProcessed, &[LiteralString(text.collect())]);
        }
    }

    pub(super) fn subprogram(&mut self, node: Node<'c>, function: &Fields<'c>) -> Option<Entry> {
        let ty = self.need(function.ty).or_else(|| self.function_type(&Fields::default()));
        let marks = [
            (function.is_local, flag::LOCAL),
            (function.is_definition, flag::DEFINITION),
            (function.is_optimized, flag::OPTIMIZED),
        ];
        let flags = marks
            .iter()
            .filter(|mark| mark.0)
            .fold(dwarf::spirv_flags(function.flags), |flags, mark| flags | mark.1);
        let mut operands = vec![
            (Field::Name, self.text(function.name)),
            (Field::Type, self.or_none(ty)),
            (Field::LinkageName, self.text(function.linkage)),
            (Field::Flags, flags),
        ];
        operands.extend(self.place(function));
        if !function.is_definition {
            return self.write(Kind::FunctionDeclaration, &operands, &[]);
        }
        let declaration =
            self.need(function.declaration).filter(|entry| entry.kind == Kind::FunctionDeclaration);
        operands.extend([(Field::ScopeLine, function.number), (Field::Value, self.none())]);
        operands.extend(declaration.map(|declaration| (Field::Declaration, declaration.id)));
        // Only a function without a declaration may have one.
        let target = function.value.filter(|_| self.set == Set::Shader200 && declaration.is_none());
        operands.extend(target.map(|target| (Field::TargetName, self.text(Some(target)))));
        let gap = Kind::Function.fields(self.set).iter().position(|&field| field == Field::Value);
        let gap = gap.map(|gap| (node, self.code.position() + HEAD_WORDS + gap));
        let entry = self.write(Kind::Function, &operands, &[])?;
        self.function_gaps.extend(gap);
        listed(function.elements).for_each(|retained| self.postpone(Late::Node(retained)));
        self.postpone(Late::Template(node, entry.id));
        Some(entry)
    }

    /// Ties `subprogram` to the function `id`. `code` ends with the function's variables.
    pub(crate) fn define_function(
        &mut self,
        code: &mut Code,
        function: Function<'c>,
        subprogram: Node<'c>,
        id: Id,
    ) {
        let fields = subprogram.fields();
        let Some(entry) = self.written(subprogram).filter(|entry| entry.kind == Kind::Function) else {
            return;
        };
        if let Some(gap) = self.function_gaps.remove(&subprogram) {
            return self.code.patch(gap, id);
        }
        self.append(code, Kind::FunctionDefinition, &[(Field::Parent, entry.id), (Field::Value, id)]);
        if let Some(unit) = self.written(self.unit).filter(|_| function.is_kernel() || fields.is_marked) {
            let of_unit = self.unit.fields();
            let (producer, arguments) = (self.text(of_unit.name), self.text(of_unit.value));
            let operands = [
                (Field::Value, entry.id),
                (Field::Parent, unit.id),
                (Field::Producer, producer),
                (Field::Arguments, arguments),
            ];
            self.write(Kind::EntryPoint, &operands, &[]);
        }
    }

    /// What is written from now on belongs to the unit of `subprogram`.
    pub(crate) fn enter_function(&mut self, subprogram: Node<'c>) {
        self.unit = subprogram.fields().unit.unwrap_or(self.unit);
        if self.has_scopes {
            self.entry(subprogram);
        }
    }

    pub(super) fn block(&mut self, block: &Fields<'c>) -> Option<Entry> {
        let parent = self.need_local_scope(block.scope)?;
        let (source, parent) = ((Field::Source, self.source(block.file)), (Field::Parent, parent));
        // The Khronos reader takes a non-semantic column's id for its value, and LLVM allows none on line 0.
        let line = block.line.max(self.set.is_non_semantic().into());
        // `spirv-val` takes no DebugLexicalBlockDiscriminator for a scope.
        match block.kind {
            Class::BlockFile if !self.is_validated() => self.write(
                Kind::LexicalBlockDiscriminator,
                &[source, (Field::Number, block.number), parent],
                &[],
            ),
            Class::BlockFile if block.scope?.fields().file == block.file => self.need(block.scope),
            _ => self.write(
                Kind::LexicalBlock,
                &[source, (Field::Line, line), (Field::Column, block.column), parent],
                &[],
            ),
        }
    }

    pub(super) fn namespace(&mut self, namespace: &Fields<'c>) -> Option<Entry> {
        let mut operands = vec![(Field::Name, self.text(namespace.name))];
        operands.extend(self.place(namespace));
        operands.extend(
            (self.set == Set::Shader200).then(|| (Field::IsInline, self.word(namespace.is_marked.into()))),
        );
        self.write(Kind::LexicalBlock, &operands, &[])
    }

    pub(super) fn module(&mut self, module: &Fields<'c>) -> Option<Entry> {
        let kind = match self.set {
            Set::Shader200 => Kind::Module,
            Set::OpenCl | Set::Legacy if self.has_module_extension => Kind::ModuleIntel,
            _ => return None,
        };
        let [source, line, _, parent] = self.place(module);
        // The grammar has the parent before the line, and the Khronos reader after it. So it stands in both places.
        let line = if self.set == Set::OpenCl { (Field::Line, parent.1) } else { line };
        let mut operands = vec![(Field::Name, self.text(module.name)), source, line, parent];
        let texts = [Field::Macros, Field::IncludePath, Field::ApiNotes].into_iter().zip(module.extra);
        operands.extend(texts.map(|(field, text)| (field, self.text(text))));
        operands.push((Field::IsDeclaration, (!module.is_definition).into()));
        self.write(kind, &operands, &[])
    }

    pub(super) fn import(&mut self, import: &Fields<'c>) -> Option<Entry> {
        let entity = self.need(import.value)?;
        // In OpenCL.DebugInfo.100 the Khronos reader wants an operand more than `spirv-val` allows.
        let tag = dwarf::IMPORTS.to_spirv(import.tag).filter(|_| self.set != Set::OpenCl)?;
        let own = [
            (Field::Name, self.text(import.name)),
            (Field::Tag, tag),
            (Field::Padding, 0),
            (Field::Value, entity.id),
        ];
        let operands = [&own[..], &self.place(import)].concat();
        self.write(Kind::ImportedEntity, &operands, &[])
    }

    pub(super) fn inlined_at(&mut self, site: &Fields<'c>) -> Option<Entry> {
        let (scope, outer) = (self.need_local_scope(site.scope), self.need(site.value));
        let mut operands = vec![(Field::Line, site.line), (Field::Parent, scope?)];
        if site.value.is_some() {
            operands.push((Field::InlinedAt, outer?.id));
        }
        // In version 200 the Khronos reader wants a column, which `spirv-val` refuses.
        let set = if self.set == Set::Shader200 { Set::Shader100 } else { self.set };
        let id = self.is_ready().then(|| self.out.id())?;
        Some(self.write_as(id, set, Kind::InlinedAt, &operands, &[]))
    }
}
