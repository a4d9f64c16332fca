// hash.cl, in GLSL.
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(push_constant) uniform Arguments { Words result, given; };

void main() {
    uint state[16];
    for (int i = 0; i < 16; i++)
        state[i] = given.at[gl_GlobalInvocationID.x] + i;
    for (int round = 0; round < 200; round++)
        for (int i = 0; i < 16; i++) {
            uint next = state[(i + 5) % 16];
            state[i] += (next << 7 | next >> 25) ^ state[(i + 11) % 16];
        }
    result.at[gl_GlobalInvocationID.x] = state[0] ^ state[9];
}
