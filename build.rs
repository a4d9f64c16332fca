fn main() {
    #[cfg(feature = "llvm")]
    llvm_config::Llvm::find().link();
}
