fn main() {
    llvm_config::Llvm::find().compile("spirvpasses_entry", &["cpp/entry.cpp"]);
}
