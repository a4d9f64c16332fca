// Blurs a tile in local memory again and again. With CHECKED, an index that is out of bounds traps.
kernel void k(global uint *out, global const uint *in) {
    local uint tile[64];
    size_t id = get_local_id(0);
    uint value = in[get_global_id(0)];
    for (int round = 0; round < 64; round++) {
        tile[id] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        size_t other = (id + value) & 63;
#ifdef CHECKED
        if (other >= get_local_size(0))
            __builtin_trap();
#endif
        value = value * 3 + tile[other];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = value;
}
