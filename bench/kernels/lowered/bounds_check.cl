// Blurs a tile in local memory again and again. An index that is out of bounds stops the work-group: with LOWERED by a
// trap, and otherwise by a flag that all read after the next barrier.
kernel void k(global uint *out, global const uint *in) {
    local uint tile[64], has_failed;
    size_t id = get_local_id(0);
    uint value = in[get_global_id(0)];
#ifndef LOWERED
    has_failed = 0;
#endif
    for (int round = 0; round < 64; round++) {
        tile[id] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        size_t other = (id + value) & 63;
        if (other < get_local_size(0))
            value = value * 3 + tile[other];
        else
#ifdef LOWERED
            __builtin_trap();
        barrier(CLK_LOCAL_MEM_FENCE);
#else
            has_failed = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_failed)
            return;
#endif
    }
    out[get_global_id(0)] = value;
}
