// The remainders of 128-bit products by a 64-bit number. Without LOWERED it is long division, 32 bits at a time.
#ifdef LOWERED
static ulong product_modulo(ulong a, ulong b, ulong modulus) { return (unsigned _BitInt(128))a * b % modulus; }
#else
// Takes in one more digit. The top bit of the modulus is set.
static ulong step(ulong rest, uint digit, ulong modulus) {
    ulong top = modulus >> 32, guess = rest / top;
    ulong left = (rest - guess * top) << 32 | digit, owed = guess * (uint)modulus;
    ulong result = left - owed;
    if (left < owed) {
        result += modulus;
        result += result >= modulus ? modulus : 0;
    }
    return result;
}

static ulong product_modulo(ulong a, ulong b, ulong modulus) {
    uint shift = clz(modulus);
    ulong low = a * b, high = mul_hi(a, b) % modulus << shift | low >> 1 >> (63 - shift);
    low <<= shift, modulus <<= shift;
    return step(step(high, low >> 32, modulus), low, modulus) >> shift;
}
#endif

kernel void k(global uint *out, global const uint *in) {
    ulong value = in[get_global_id(0)], modulus = value * 0x2545F491 + 0x10001;
    for (int i = 0; i < 50; i++)
        value = product_modulo(value + i, 0x9E3779B97F4A7C15ul, modulus + i);
    out[get_global_id(0)] = value;
}
