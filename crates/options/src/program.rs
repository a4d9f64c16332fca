//! What a user chooses about the program as a whole.

/// The most that a stack or a heap can have, so that offsets into them fit 32 bits with room to spare.
pub const MOST_BYTES: u32 = 1 << 30;

#[derive(Clone, Debug)]
pub struct Program {
    /// Whether nothing will be linked to the module. [`Self::is_whole`] is the question to ask.
    pub stands_alone: bool,
    /// The functions that become the only kernels, if there are any.
    pub kernels: Vec<String>,
    pub links_runtime: bool,
    /// For each work-item.
    pub stack_bytes: u32,
    /// `None` leaves it to the target.
    pub heap_bytes: Option<u32>,
}

impl Default for Program {
    fn default() -> Self {
        Self {
            stands_alone: false,
            kernels: Vec::new(),
            links_runtime: true,
            stack_bytes: 16 << 10,
            heap_bytes: None,
        }
    }
}

impl Program {
    pub fn is_whole(&self) -> bool {
        self.stands_alone || !self.kernels.is_empty()
    }
}
