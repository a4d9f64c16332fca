// Calls a method of one of four classes, as the data decides: with LOWERED by a table of methods, otherwise by a switch.
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable

static uint add(uint value) { return value + 0x9E3779B9; }
static uint scale(uint value) { return value * 0x2545F491 + 1; }
static uint mix_bits(uint value) { return value ^ value << 13 ^ value >> 7; }
static uint turn(uint value) { return ~(value << 5 | value >> 27); }

#ifdef LOWERED
struct methods {
    uint (*apply)(uint);
};
static constant struct methods classes[4] = {{add}, {scale}, {mix_bits}, {turn}};
static uint apply(uint kind, uint value) { return classes[kind].apply(value); }
#else
static uint apply(uint kind, uint value) {
    switch (kind) {
    case 0: return add(value);
    case 1: return scale(value);
    case 2: return mix_bits(value);
    default: return turn(value);
    }
}
#endif

kernel void k(global uint *out, global const uint *in) {
    uint value = in[get_global_id(0)];
    for (int i = 0; i < 100; i++)
        value = apply(value >> 30, value);
    out[get_global_id(0)] = value;
}
