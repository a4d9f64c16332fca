//! Vectors put together from parts.

use ir::Value;

use crate::session::Session;

impl<'c> Session<'c> {
    /// `whole` with the lanes of `part`, a vector or a scalar, from lane `first` on.
    pub(crate) fn with_lanes(&self, whole: Value<'c>, first: u32, part: Value<'c>) -> Value<'c> {
        if !part.ty().is_vector() {
            return self.with_member(whole, first, part);
        }
        let (lanes, covered) = (whole.ty().lanes(), first..first + part.ty().lanes());
        let spread: Vec<_> = (0..lanes).map(|lane| covered.contains(&lane).then(|| lane - first)).collect();
        let spread = self.shuffle(part, part.ty().poison(), &spread);
        if whole.kind() == ir::ValueKind::Undefined {
            return spread;
        }
        let mask: Vec<_> =
            (0..lanes).map(|lane| Some(if covered.contains(&lane) { lanes + lane } else { lane })).collect();
        self.shuffle(whole, spread, &mask)
    }
}
