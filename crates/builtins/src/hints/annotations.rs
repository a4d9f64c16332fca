//! Annotation strings, which are plain text or a run of `{key}` and `{key:a,b}`.
//!
//! A key is a decoration's number or a name from [`NAMES`]. An argument is a word or a quoted string.

use module::grammar::{Enumerant, OperandKind};
use module::spirv::Decoration as D;

use super::{Decorated, Literal};

/// The annotation that stands for OpFPGAReg.
pub const FPGA_REGISTER: &str = "__builtin_intel_fpga_reg";

/// What follows a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arguments {
    /// The decoration's operands, with this between them.
    Joined(char),
    /// For a decoration without operands: what is printed, and need not be there.
    Idle(&'static str),
    /// For a name that several decorations share: which one.
    Choice(&'static str),
    /// A bit of the mask `params`.
    Bit(u32),
}
use Arguments::*;

const PARAMS: &str = "params";

const NAMES: [(D, &str, Arguments); 23] = [
    (D::RegisterALTERA, "register", Idle(":1")),
    (D::MemoryALTERA, "memory", Joined(',')),
    (D::BankwidthALTERA, "bankwidth", Joined(',')),
    (D::NumbanksALTERA, "numbanks", Joined(',')),
    (D::MaxPrivateCopiesALTERA, "private_copies", Joined(',')),
    (D::SinglepumpALTERA, "pump", Choice("1")),
    (D::DoublepumpALTERA, "pump", Choice("2")),
    (D::MaxReplicatesALTERA, "max_replicates", Joined(',')),
    (D::SimpleDualPortALTERA, "simple_dual_port", Idle(":1")),
    (D::MergeALTERA, "merge", Joined(':')),
    (D::BankBitsALTERA, "bank_bits", Joined(',')),
    (D::ForcePow2DepthALTERA, "force_pow2_depth", Joined(',')),
    (D::StridesizeALTERA, "stride_size", Joined(',')),
    (D::WordsizeALTERA, "word_size", Joined(',')),
    (D::TrueDualPortALTERA, "true_dual_port", Idle("")),
    (D::BufferLocationALTERA, "sycl-buffer-location", Joined(',')),
    (D::LatencyControlLabelALTERA, "sycl-latency-anchor-id", Joined(',')),
    (D::LatencyControlConstraintALTERA, "sycl-latency-constraint", Joined(',')),
    (D::BurstCoalesceALTERA, PARAMS, Bit(1)),
    (D::CacheSizeALTERA, PARAMS, Bit(CACHED)),
    (D::DontStaticallyCoalesceALTERA, PARAMS, Bit(4)),
    (D::PrefetchALTERA, PARAMS, Bit(8)),
    (D::CacheSizeALTERA, CACHE_SIZE, Joined(',')),
];

/// The bit of `params` that says that `cache-size` counts.
const CACHED: u32 = 2;
const CACHE_SIZE: &str = "cache-size";

/// The decorations that `text` asks for. What is none, or is one that `is_allowed` refuses, stays as UserSemantic.
pub fn parse(text: &str, is_allowed: impl Fn(&Decorated) -> bool) -> Vec<Decorated> {
    let (mut found, mut left_over) = (Vec::new(), String::new());
    let items = items(text).unwrap_or_default();
    let value_of = |key| items.iter().find(|item| item.key == key).and_then(|item| number(item.arguments));
    let (params, cache_size) = (value_of(PARAMS), value_of(CACHE_SIZE));
    for item in &items {
        match item.decorations(params, cache_size).filter(|all| all.iter().all(&is_allowed)) {
            Some(decorations) => found.extend(decorations),
            None => left_over += item.text,
        }
    }
    let rest = if found.is_empty() { text } else { &left_over };
    if !rest.is_empty() {
        found.extend(Some(Decorated::semantic(rest.into())).filter(is_allowed));
    }
    found
}

struct Item<'t> {
    text: &'t str,
    key: &'t str,
    arguments: &'t str,
}

/// `None` unless the whole text is a run of items.
fn items(text: &str) -> Option<Vec<Item<'_>>> {
    let (mut items, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let inside = split_outside_quotes(rest.strip_prefix('{')?, '}').next()?;
        let (text, after) = rest.split_at_checked(inside.len() + 2)?;
        let (key, arguments) = inside.split_once(':').unwrap_or((inside, ""));
        items.push(Item { text, key: key.trim(), arguments });
        rest = after.trim_start();
    }
    Some(items)
}

fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    })
}

fn unquoted(word: &str) -> &str {
    let word = word.trim();
    word.strip_prefix('"').and_then(|word| word.strip_suffix('"')).unwrap_or(word)
}

fn number(word: &str) -> Option<u32> {
    let word = unquoted(word);
    word.parse().or_else(|_| word.parse().map(i32::cast_unsigned)).ok()
}

impl Item<'_> {
    fn decorations(&self, params: Option<u32>, cache_size: Option<u32>) -> Option<Vec<Decorated>> {
        if let Ok(kind) = self.key.parse() {
            return Some(vec![self.with_arguments(kind, ',')?]);
        }
        let mut rows = NAMES.iter().filter(|row| row.1 == self.key);
        match self.key {
            PARAMS => {
                let mask = number(self.arguments)?;
                let set = rows.filter(|row| matches!(row.2, Bit(bit) if mask & bit != 0));
                let size = |kind| if kind == D::CacheSizeALTERA { cache_size.unwrap_or(0) } else { 0 };
                set.map(|row| Decorated::fit(row.0 as u32, [Literal::Number(size(row.0))])).collect()
            }
            CACHE_SIZE if params.is_some() => Some(Vec::new()),
            _ => {
                let row =
                    rows.find(|row| !matches!(row.2, Choice(which) if which != unquoted(self.arguments)))?;
                let separator = if let Joined(separator) = row.2 { separator } else { ',' };
                Some(vec![self.with_arguments(row.0 as u32, separator)?])
            }
        }
    }

    fn with_arguments(&self, kind: u32, separator: char) -> Option<Decorated> {
        let parameters = Enumerant::find(OperandKind::Decoration, kind)?.parameters;
        let mut operands = Vec::new();
        let words = split_outside_quotes(self.arguments, separator).filter(|word| !word.trim().is_empty());
        for word in words.map(unquoted) {
            match parameters.get(operands.len()).or(parameters.last()).map(|parameter| parameter.kind) {
                None => {}
                Some(OperandKind::LiteralString) => operands.push(Literal::Text(word.into())),
                Some(OperandKind::LiteralFloat) => {
                    operands.push(Literal::Number(word.parse::<f32>().ok()?.to_bits()))
                }
                // One quoted string may hold several numbers.
                Some(_) => {
                    for part in word.split(',') {
                        operands.push(Literal::Number(number(part)?));
                    }
                }
            }
        }
        Decorated::fit(kind, operands)
    }
}

/// Whether [`print`] has a name for the decoration.
pub fn is_named(kind: u32) -> bool {
    NAMES.iter().any(|row| row.0 as u32 == kind)
}

/// The annotation for those of `decorations` that have names. It is empty if none has.
pub fn print(decorations: &[Decorated]) -> String {
    let (mut text, mut mask) = (String::new(), 0);
    for (kind, name, arguments) in NAMES {
        if name == CACHE_SIZE && mask != 0 {
            text += &format!("{{{PARAMS}:{mask}}}");
        }
        for decoration in decorations.iter().filter(|decoration| decoration.is(kind)) {
            match arguments {
                Joined(separator) => text += &format!("{{{name}:{}}}", joined(decoration, separator)),
                Idle(ending) => text += &format!("{{{name}{ending}}}"),
                Choice(which) => text += &format!("{{{name}:{which}}}"),
                // The mask has no room for a prefetcher's size.
                Bit(bit) if bit != CACHED && decoration.number(0).is_some_and(|size| size != 0) => {
                    text += &format!("{{{}:{}}}", decoration.kind, joined(decoration, ','))
                }
                Bit(bit) => mask |= bit,
            }
        }
    }
    text
}

fn joined(decoration: &Decorated, separator: char) -> String {
    let words = decoration.operands.iter().map(|operand| match operand {
        Literal::Number(number) => number.cast_signed().to_string(),
        Literal::Text(text) if !text.is_empty() && !text.contains(['{', '}', ',', ':', ' ', '"']) => {
            text.clone()
        }
        Literal::Text(text) => format!("\"{}\"", text.replace('"', "'")),
    });
    words.collect::<Vec<_>>().join(&separator.to_string())
}
