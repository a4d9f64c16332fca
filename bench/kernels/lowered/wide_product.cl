// A 128-bit congruential generator, with LOWERED as one integer and otherwise as two words.
typedef unsigned _BitInt(128) u128;

#define HIGH 0x2360ED051FC65DA4ul
#define LOW 0x4385DF649FCCF645ul

kernel void k(global uint *out, global const uint *in) {
#ifdef LOWERED
    u128 state = in[get_global_id(0)];
    for (int i = 0; i < 500; i++)
        state = state * ((u128)HIGH << 64 | LOW) + 1;
    out[get_global_id(0)] = state >> 64;
#else
    ulong low = in[get_global_id(0)], high = 0;
    for (int i = 0; i < 500; i++) {
        high = high * LOW + low * HIGH + mul_hi(low, LOW);
        low = low * LOW + 1;
        high += low == 0;
    }
    out[get_global_id(0)] = high;
#endif
}
