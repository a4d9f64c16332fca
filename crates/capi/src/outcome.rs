//! A `spirvpasses_result`: a status, the output, and lists of texts and numbers.

use std::collections::BTreeMap;
use std::ffi::CString;

use spirvpasses::{Diagnostic, Error, ErrorKind, Severity};

pub(crate) const OK: i32 = 0;

/// The header's `spirvpasses_status`.
pub(crate) fn status(kind: ErrorKind) -> i32 {
    match kind {
        ErrorKind::InvalidOption => 1,
        ErrorKind::InvalidInput => 2,
        ErrorKind::Unsupported => 3,
        ErrorKind::NeedsExtension => 4,
        ErrorKind::NeedsVersion => 5,
        ErrorKind::Limit => 6,
        _ => 7,
    }
}

/// The header's `spirvpasses_field`.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    Log = 1,
    DiagnosticStatus = 100,
    DiagnosticMessage = 101,
    DiagnosticHelp = 102,
    DiagnosticFunction = 103,
    DiagnosticInstruction = 104,
    DiagnosticWordOffset = 105,
    DiagnosticDemangledFunction = 106,
    DiagnosticKernel = 107,
    DiagnosticSourceFile = 108,
    DiagnosticSourceLine = 109,
    DiagnosticSourceColumn = 110,
    DiagnosticInputLine = 111,
    DiagnosticInputColumn = 112,
    DiagnosticInputName = 113,
    BuildOptions = 200,
    EntryPoint = 201,
    KernelName = 202,
    ConstantId = 300,
    ConstantSize = 301,
    ConstantType = 302,
    SpirvVersion = 400,
    MemoryModel = 401,
    AddressingModel = 402,
    Capability = 403,
    Extension = 404,
    InstructionSet = 405,
    Explanation = 500,
    ReasonTopic = 501,
    ReasonName = 502,
    ReasonCause = 503,
    ReasonFunction = 504,
    ReasonInstruction = 505,
    Interface = 600,
    DeviceFeature = 601,
    DeviceExtension = 602,
    DeviceProperty = 603,
    GlobalOffset = 604,
    WorkGroupSizeId = 605,
    DimensionsId = 606,
    LaunchedKernel = 610,
    PushConstantBytes = 611,
    ArgumentBufferBytes = 612,
    ArgumentKernel = 620,
    ArgumentName = 621,
    ArgumentKind = 622,
    ArgumentOffset = 623,
    ArgumentBytes = 624,
    ArgumentSizeId = 625,
    ArgumentSet = 626,
    ArgumentBinding = 627,
}

pub(crate) enum Item {
    Absent,
    Text(CString),
    Number(i64),
}

impl Item {
    pub(crate) fn text(text: impl ToString) -> Self {
        // LLVM's names may hold a NUL. This is how its text spells one.
        CString::new(text.to_string().replace('\0', "\\00")).map_or(Self::Absent, Self::Text)
    }

    pub(crate) fn number(number: impl TryInto<i64>) -> Self {
        number.try_into().map_or(Self::Absent, Self::Number)
    }
}

pub(crate) struct Outcome {
    pub(crate) status: i32,
    /// The output and at least one NUL, as words for their alignment.
    pub(crate) words: Vec<u32>,
    pub(crate) size: usize,
    fields: BTreeMap<u32, Vec<Item>>,
}

impl Outcome {
    pub(crate) fn success(output: &[u8], warnings: &[Diagnostic]) -> Self {
        let (whole, rest) = output.as_chunks();
        let last = std::array::from_fn(|position| rest.get(position).copied().unwrap_or(0));
        let words = whole.iter().copied().chain([last]).map(u32::from_ne_bytes).collect();
        Self { status: OK, words, size: output.len(), fields: BTreeMap::new() }.with_diagnostics(warnings)
    }

    pub(crate) fn failure(error: &Error) -> Self {
        Self { status: status(error.kind()), words: Vec::new(), size: 0, fields: BTreeMap::new() }
            .with_diagnostics(error.diagnostics())
    }

    pub(crate) fn with(mut self, field: Field, items: impl IntoIterator<Item = Item>) -> Self {
        self.fields.insert(field as u32, items.into_iter().collect());
        self
    }

    pub(crate) fn field(&self, field: u32) -> &[Item] {
        self.fields.get(&field).map_or(&[], Vec::as_slice)
    }

    fn with_diagnostics(self, diagnostics: &[Diagnostic]) -> Self {
        let entry = |diagnostic: &Diagnostic| match diagnostic.severity {
            Severity::Error(_) => format!("error: {diagnostic}\n"),
            _ => format!("warning: {diagnostic}\n"),
        };
        let logged = self.with(Field::Log, [Item::text(diagnostics.iter().map(entry).collect::<String>())]);
        DIAGNOSTIC_FIELDS.iter().fold(logged, |outcome, &(field, read)| {
            outcome.with(field, diagnostics.iter().map(|diagnostic| read(diagnostic).unwrap_or(Item::Absent)))
        })
    }
}

type Reader = fn(&Diagnostic) -> Option<Item>;

const DIAGNOSTIC_FIELDS: &[(Field, Reader)] = &[
    (Field::DiagnosticStatus, |it| {
        Some(Item::number(if let Severity::Error(kind) = it.severity { status(kind) } else { OK }))
    }),
    (Field::DiagnosticMessage, |it| Some(Item::text(&it.message))),
    (Field::DiagnosticHelp, |it| it.help.as_ref().map(Item::text)),
    (Field::DiagnosticFunction, |it| it.place.function.as_ref().map(Item::text)),
    (Field::DiagnosticInstruction, |it| it.place.instruction.as_ref().map(Item::text)),
    (Field::DiagnosticWordOffset, |it| it.place.word_offset.map(Item::number)),
    (Field::DiagnosticDemangledFunction, |it| it.place.demangled_function().map(Item::text)),
    (Field::DiagnosticKernel, |it| it.place.kernel.as_ref().map(Item::text)),
    (Field::DiagnosticSourceFile, |it| it.place.source_position().map(|(file, ..)| Item::text(file))),
    (Field::DiagnosticSourceLine, |it| it.place.source_position().map(|(_, line, _)| Item::number(line))),
    (Field::DiagnosticSourceColumn, |it| it.place.source_position().map(|(.., column)| Item::number(column))),
    (Field::DiagnosticInputName, |it| it.place.input.as_ref().map(Item::text)),
    (Field::DiagnosticInputLine, |it| it.place.input_position.map(|(line, _)| Item::number(line))),
    (Field::DiagnosticInputColumn, |it| it.place.input_position.map(|(_, column)| Item::number(column))),
];
