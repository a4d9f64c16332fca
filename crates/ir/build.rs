fn main() {
    llvm_config::Llvm::find().compile(
        "spirvpasses_ir",
        &[
            "cpp/parse.cpp",
            "cpp/query.cpp",
            "cpp/edit.cpp",
            "cpp/control.cpp",
            "cpp/checked.cpp",
            "cpp/assembly.cpp",
            "cpp/versions.cpp",
            "cpp/bytes.cpp",
            "cpp/debug_nodes.cpp",
            "cpp/debug_records.cpp",
            "cpp/annotations.cpp",
        ],
    );
}
