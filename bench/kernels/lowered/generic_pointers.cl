// Reads from local or from global memory, as the data decides. With LOWERED a generic pointer holds the choice.
kernel void k(global uint *out, global uint *in) {
    local uint tile[64];
    uint value = tile[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int round = 0; round < 40; round++) {
        bool is_near = value >> 31;
#ifdef LOWERED
        const uint *table = is_near ? (const uint *)tile : (const uint *)in;
#endif
        for (int i = 0; i < 4; i++)
#ifdef LOWERED
            value = value * 3 + table[value >> 26];
#else
            value = value * 3 + (is_near ? tile[value >> 26] : in[value >> 26]);
#endif
    }
    out[get_global_id(0)] = value;
}
