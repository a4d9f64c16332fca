//! Loads routines from the IR text in `library/`, which every supported LLVM can parse.
//!
//! A word after `$` there stands for a type or a number. Each program gets the routines in its own address spaces,
//! so one that has no generic pointers needs none.

use std::sync::LazyLock;

use builtins::space::GENERIC;
use ir::{Function, Linkage};
use module::Diagnostic;
use rustc_hash::FxHashMap;

use crate::session::Session;

/// What the words after `$` stand for in one version of a file.
type Words = &'static [(&'static str, &'static str)];

const REALS: &[Words] = &[
    &[("$k", "h"), ("$real", "half"), ("$f", "f16")],
    &[("$k", "s"), ("$real", "float"), ("$f", "f32")],
    &[("$k", "d"), ("$real", "double"), ("$f", "f64")],
];
const INTEGERS: &[Words] =
    &[&[("$m", "si"), ("$int", "i32")], &[("$m", "di"), ("$int", "i64")], &[("$m", "ti"), ("$int", "i128")]];
const CELLS: &[Words] = &[
    &[("$n", "1"), ("$int", "i8")],
    &[("$n", "2"), ("$int", "i16")],
    &[("$n", "4"), ("$int", "i32")],
    &[("$n", "8"), ("$int", "i64")],
];
const ONCE: &[Words] = &[&[]];

const HEAP: &str = include_str!("library/heap.ll");

/// Each file has a version for every pair from its two lists. One that has variables must have no other versions,
/// not even for address spaces, since each version that is loaded gets its own.
const FILES: [(&str, &[Words], &[Words]); 9] = [
    (include_str!("library/strings.ll"), ONCE, ONCE),
    (include_str!("library/messages.ll"), ONCE, ONCE),
    (HEAP, ONCE, ONCE),
    (include_str!("library/statics.ll"), ONCE, ONCE),
    (include_str!("library/locks.ll"), ONCE, ONCE),
    (include_str!("library/atomics.ll"), CELLS, ONCE),
    (include_str!("library/complex.ll"), REALS, ONCE),
    (include_str!("library/integers.ll"), INTEGERS, ONCE),
    (include_str!("library/conversions.ll"), INTEGERS, REALS),
];

const GRANULE_BYTES: u32 = 16;

struct Routine {
    file: &'static str,
    words: [Words; 2],
    /// As the file writes them.
    parameters: &'static str,
}

static ROUTINES: LazyLock<FxHashMap<String, Routine>> = LazyLock::new(|| {
    let mut routines = FxHashMap::default();
    for (file, outer, inner) in FILES {
        let heads = file.lines().filter(|line| line.starts_with("define ") && !line.contains(" internal "));
        for (name, parameters) in heads.filter_map(|head| head.split_once('@')?.1.split_once('(')) {
            for words in outer.iter().flat_map(|&first| inner.iter().map(move |&second| [first, second])) {
                routines.insert(filled(name, words), Routine { file, words, parameters });
            }
        }
    }
    routines
});

fn filled(text: &str, words: [Words; 2]) -> String {
    words.into_iter().flatten().fold(text.into(), |text, (word, meaning)| text.replace(word, meaning))
}

/// For each parameter of a routine, whether it is a pointer. `None` if there is no such routine.
pub(super) fn pointer_parameters(name: &str) -> Option<Vec<bool>> {
    let parameters = ROUTINES.get(name)?.parameters.split(',').filter(|parameter| parameter.contains('%'));
    Some(parameters.map(|parameter| parameter.contains("ptr")).collect())
}

/// A routine, and the address spaces of its first two pointers.
pub(crate) struct Wish {
    pub(super) name: String,
    spaces: [u32; 2],
}

impl Wish {
    pub(crate) fn new(name: &str, spaces: impl IntoIterator<Item = u32>) -> Self {
        let mut spaces = spaces.into_iter();
        let first = spaces.next().unwrap_or(GENERIC);
        Self { name: name.into(), spaces: [first, spaces.next().unwrap_or(first)] }
    }

    pub(super) fn allocates(&self) -> bool {
        self.name != "free" && ROUTINES[&self.name].file == HEAP
    }

    fn text(&self, session: &Session<'_>) -> String {
        let (routine, bits) = (&ROUTINES[&self.name], session.config.target.pointer_bits);
        let granules = session.config.heap_bytes().div_ceil(GRANULE_BYTES);
        let words = [
            ("$ptr1", format!("ptr addrspace({})", self.spaces[0])),
            ("$ptr2", format!("ptr addrspace({})", self.spaces[1])),
            ("$p1", format!("p{}", self.spaces[0])),
            ("$p2", format!("p{}", self.spaces[1])),
            ("$size", format!("i{bits}")),
            ("$narrow", if bits == 32 { "bitcast" } else { "trunc" }.into()),
            ("$granules", granules.to_string()),
            ("$words", granules.div_ceil(32).to_string()),
        ];
        words
            .iter()
            .fold(filled(routine.file, routine.words), |text, (word, meaning)| text.replace(word, meaning))
    }
}

/// Adds the routines to the module as internal functions, with only what they need.
pub(crate) fn load<'c>(session: &Session<'c>, wishes: &[Wish]) -> Result<Vec<Function<'c>>, Diagnostic> {
    let texts: Vec<_> = wishes.iter().map(|wish| wish.text(session)).collect();
    let mut loaded = FxHashMap::default();
    let mut routine_for = |(wish, text): (&Wish, &String)| {
        if !loaded.contains_key(&(text.clone(), wish.name.clone())) {
            let sharing = wishes.iter().zip(&texts).filter(|other| other.1 == text);
            let mut names: Vec<_> = sharing.map(|other| other.0.name.as_str()).collect();
            names.sort_unstable();
            names.dedup();
            for (name, routine) in names.iter().zip(link(session, text, &names)?) {
                loaded.insert((text.clone(), name.to_string()), routine);
            }
        }
        Ok(loaded[&(text.clone(), wish.name.clone())])
    };
    wishes.iter().zip(&texts).map(&mut routine_for).collect()
}

fn link<'c>(session: &Session<'c>, text: &str, names: &[&str]) -> Result<Vec<Function<'c>>, Diagnostic> {
    let layout = session.module.layout_string();
    let parsed = session.context.parse(text.as_bytes(), "runtime", &|_, _| layout.clone());
    adopt(session, parsed.map_err(broken)?.module, names)
}

fn broken(cause: String) -> Diagnostic {
    Diagnostic::internal(format!("the run-time library does not load: {cause}"))
}

/// Links `part`, which is freed, and returns its functions called `names` as internal ones.
pub(crate) fn adopt<'c>(
    session: &Session<'c>,
    part: ir::Module<'c>,
    names: &[&str],
) -> Result<Vec<Function<'c>>, Diagnostic> {
    let module = session.module;
    // The linker leaves behind what is internal and unused. And it frees nothing of ours, since no name is taken.
    let unique = |name: &str| format!("spirv.wanted.{name}");
    for function in part.functions().into_iter().filter(|function| !function.is_declaration()) {
        let name = function.name();
        if names.contains(&name.as_str()) {
            function.set_name(&unique(&name));
        } else {
            function.set_name(&format!("runtime.{}", name.trim_start_matches("spirv.")));
            function.set_linkage(Linkage::Internal);
        }
    }
    let count = module.functions().len();
    module.link(part).map_err(broken)?;
    module
        .functions()
        .into_iter()
        .skip(count)
        .flat_map(Function::instructions)
        .for_each(|new| session.record(new));
    let found = |name: &&str| {
        let routine = module.function(&unique(name)).ok_or_else(|| broken(format!("{name} is missing")))?;
        routine.set_linkage(Linkage::Internal);
        routine.set_name(&format!("runtime.{}", name.trim_start_matches("spirv.")));
        Ok(routine)
    };
    names.iter().map(found).collect()
}
