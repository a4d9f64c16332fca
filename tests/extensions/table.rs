//! Holds docs/extensions.md against the samples.
