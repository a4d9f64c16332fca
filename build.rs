fn main() {
    #[cfg(feature = "llvm")]
    {
        let llvm = llvm_config::Llvm::find();
        llvm.link();
        let compilers = ["spirv-llc", "spirv-translate"];
        llvm.shorten_startup(&compilers);
        llvm_config::gather_functions("src/bin/shared/hot-functions.txt", &compilers);
    }
}
