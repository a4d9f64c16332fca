//! Why a module is what it is.

use std::fmt;

use crate::Place;

/// What a [`Reason`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// The module's SPIR-V version.
    Version,
    /// A capability that the module declares.
    Capability,
    /// An extension that the module declares.
    Extension,
    /// Something that the target lacks, and that other instructions stand in for.
    Emulation,
}

impl Topic {
    /// A name that stays the same in every release, such as `capability`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Version => "version",
            Self::Capability => "capability",
            Self::Extension => "extension",
            Self::Emulation => "emulation",
        }
    }
}

/// One thing that a module asks of its driver, or emulates.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// What kind of thing it is.
    pub topic: Topic,
    /// The version, capability or extension, or the type or operation that is emulated.
    pub name: String,
    /// What needs it, or how it is emulated.
    pub cause: String,
    /// The first instruction that does.
    pub place: Place,
}

impl Reason {
    #[doc(hidden)]
    pub fn new(topic: Topic, name: impl Into<String>, cause: impl Into<String>, place: Place) -> Self {
        Self { topic, name: name.into(), cause: cause.into(), place }
    }
}

/// The version, then each capability and extension, then what was emulated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// In that order.
    pub reasons: Vec<Reason>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reasons.iter().try_for_each(|Reason { topic, name, cause, place }| {
            writeln!(out, "{} {name}: {cause}{place}", topic.name())
        })
    }
}

#[doc(hidden)]
impl From<Vec<Reason>> for Explanation {
    fn from(reasons: Vec<Reason>) -> Self {
        Self { reasons }
    }
}
