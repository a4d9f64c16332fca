//! `spirvpasses._native`: the Rust API in plain values. The Python beside it makes classes and exceptions of those, and
//! `_native.pyi` has the types.

mod descriptions;
mod diagnostics;
mod settings;
mod tools;
mod translations;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::descriptions::{describe_device, device_names, load_device, named_device, parse_device};
    #[pymodule_export]
    use crate::diagnostics::Failure;
    #[pymodule_export]
    use crate::settings::option_table;
    #[pymodule_export]
    use crate::tools::run_tool;
    #[pymodule_export]
    use crate::translations::{
        compile, disassemble, lift, link, llvm_version, report, specialization_constants, to_opencl_c,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
