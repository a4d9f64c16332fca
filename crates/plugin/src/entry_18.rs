//! The entry for LLVM 18, through the `llvm-plugin` crate.

use std::ffi::c_void;

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::{
    LlvmModulePass, ModuleAnalysisManager, PassBuilder, PassPluginLibraryInfo, PipelineParsing,
    PreservedAnalyses,
};

use crate::host::{self, Host};
use crate::settings::Action;

/// What `#[llvm_plugin::plugin]` would write, except that the wrong LLVM gets an API version that none accepts.
#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PassPluginLibraryInfo {
    crate::silence_panics();
    PassPluginLibraryInfo {
        api_version: if host::is_right() { llvm_plugin::get_llvm_plugin_api_version__() } else { 0 },
        plugin_name: c"spirvpasses".as_ptr().cast(),
        plugin_version: crate::VERSION.as_ptr(),
        plugin_registrar: register,
    }
}

extern "C" fn register(builder: *mut c_void) {
    // SAFETY: LLVM passes its `PassBuilder`.
    let mut builder = unsafe { PassBuilder::from_raw(builder) };
    builder.add_module_pipeline_parsing_callback(|name, passes| {
        if Action::parse(name).is_none() {
            return PipelineParsing::NotParsed;
        }
        passes.add_pass(SpirvPass(name.into()));
        PipelineParsing::Parsed
    });
}

/// One of our passes, by its name and parameters.
struct SpirvPass(String);

impl LlvmModulePass for SpirvPass {
    fn run_pass(&self, module: &mut Module<'_>, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        // SAFETY: the module is borrowed for this call alone.
        unsafe { Host::new(module.as_mut_ptr().cast()) }.answer(|module| crate::run_pass(module, &self.0));
        PreservedAnalyses::None
    }
}
