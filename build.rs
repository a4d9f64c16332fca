fn main() {
    #[cfg(feature = "llvm")]
    {
        let llvm = llvm_config::Llvm::find();
        llvm.link();
        llvm.shorten_startup();
    }
}
