// out[i] = i * i, in MLIR's GPU dialect.
gpu.module @kernels {
  gpu.func @squares(%out: memref<8xi32, 1>) kernel {
    %id = gpu.thread_id x
    %narrow = arith.index_cast %id : index to i32
    %square = arith.muli %narrow, %narrow : i32
    memref.store %square, %out[%id] : memref<8xi32, 1>
    gpu.return
  }
}
