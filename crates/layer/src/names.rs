//! What a module calls its kernels and their parameters, beside what the OpenCL C calls the kernels.

#[derive(Clone)]
pub(crate) struct KernelNames {
    pub(crate) entry_point: String,
    pub(crate) in_source: String,
    /// Empty where the module has no name.
    pub(crate) parameters: Vec<String>,
}

/// A kernel that is not listed was written in OpenCL C and linked in, so it has one name.
#[derive(Clone, Default)]
pub(crate) struct Names(pub(crate) Vec<KernelNames>);

impl Names {
    /// `None` for a name that only the source has.
    pub(crate) fn in_source<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        match self.0.iter().find(|kernel| kernel.entry_point == name) {
            Some(kernel) => Some(&kernel.in_source),
            None => self.find(name).is_none().then_some(name),
        }
    }

    pub(crate) fn find(&self, in_source: &str) -> Option<&KernelNames> {
        self.0.iter().find(|kernel| kernel.in_source == in_source)
    }

    pub(crate) fn in_module<'a>(&'a self, in_source: &'a str) -> &'a str {
        self.find(in_source).map_or(in_source, |kernel| &kernel.entry_point)
    }

    pub(crate) fn has_renamed_kernel(&self) -> bool {
        self.0.iter().any(|kernel| kernel.entry_point != kernel.in_source)
    }
}
