// Multiplies two matrices of 256 by 256 small integers, held as floats.
kernel void k(global float *out, global const uint *in) {
    size_t row = get_global_id(0) / 256, column = get_global_id(0) % 256;
    float sum = 0;
    for (int round = 0; round < 4; round++)
        for (int i = 0; i < 256; i++)
            sum += (float)(in[row * 256 + i] >> 28) * (float)(in[i * 256 + column] & (15 - round));
    out[get_global_id(0)] = sum;
}
