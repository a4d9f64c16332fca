fn main() {
    llvm_config::Llvm::find().set_run_path();
}
