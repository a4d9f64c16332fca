fn main() {
    #[cfg(feature = "llvm")]
    {
        let llvm = llvm_config::Llvm::find();
        llvm.link();
        llvm.shorten_startup();
        llvm_config::gather_functions("src/bin/shared/hot-functions.txt", &["spirv-llc", "spirv-translate"]);
    }
}
