// A histogram of floats. Its sums are whole numbers, so their order does not matter.
float __attribute__((overloadable)) __spirv_AtomicFAddEXT(global float *, int scope, int semantics, float);

kernel void k(global float *out, global const uint *in) {
    for (int i = 0; i < 32; i++)
        __spirv_AtomicFAddEXT(out + (in[get_global_id(0)] >> 16 ^ i * 64), 1, 0, 1.0f);
}
