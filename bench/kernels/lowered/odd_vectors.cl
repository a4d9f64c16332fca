// Arithmetic on seven lanes. Without LOWERED they are seven of a vector's eight.
#ifdef LOWERED
typedef uint lanes __attribute__((ext_vector_type(7)));
#define ROTATED(v) __builtin_shufflevector(v, v, 1, 2, 3, 4, 5, 6, 0)
#else
typedef uint8 lanes;
#define ROTATED(v) v.s12345607
#endif

kernel void k(global uint *out, global const uint *in) {
    lanes state = 0;
    for (int i = 0; i < 7; i++)
        state[i] = in[get_global_id(0)] + i;
    for (int round = 0; round < 300; round++)
        state = state * 5 + (ROTATED(state) ^ state >> 3);
    out[get_global_id(0)] = state[0] ^ state[6];
}
