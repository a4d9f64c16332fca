// Additions, rotations and exclusive ors over a private array.
kernel void k(global uint *out, global const uint *in) {
    uint state[16];
    for (int i = 0; i < 16; i++)
        state[i] = in[get_global_id(0)] + i;
    for (int round = 0; round < 200; round++)
        for (int i = 0; i < 16; i++) {
            uint next = state[(i + 5) % 16];
            state[i] += (next << 7 | next >> 25) ^ state[(i + 11) % 16];
        }
    out[get_global_id(0)] = state[0] ^ state[9];
}
