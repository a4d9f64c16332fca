// Sums a work-group's numbers by halves in local memory, again and again.
kernel void k(global uint *out, global const uint *in) {
    local uint sums[64];
    uint id = get_local_id(0), value = in[get_global_id(0)];
    for (int round = 0; round < 16; round++) {
        sums[id] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
            if (id < step)
                sums[id] += sums[id + step];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        value = value * 3 + sums[0];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = value;
}
