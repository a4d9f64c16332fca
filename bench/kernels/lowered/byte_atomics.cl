// A histogram whose counters are bytes. Without LOWERED, a loop exchanges the word around the byte.
static void count(global uchar *counter) {
#ifdef LOWERED
    __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
#else
    volatile global uint *word = (global uint *)(counter - ((size_t)counter & 3));
    uint shift = ((size_t)counter & 3) * 8, mask = 255u << shift, seen = *word, old;
    do {
        old = seen;
        seen = atomic_cmpxchg(word, old, (old & ~mask) | ((old + (1u << shift)) & mask));
    } while (seen != old);
#endif
}

kernel void k(global uchar *out, global const uint *in) {
    for (int i = 0; i < 16; i++)
        count(out + (in[get_global_id(0)] >> 14 ^ i * 257));
}
