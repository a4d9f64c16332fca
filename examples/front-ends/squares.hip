// out[i] = i * i, in HIP. A HIP run time's headers would define `threadIdx` by such a built-in.

__attribute__((device)) unsigned long get_global_id(unsigned dimension);

extern "C" __attribute__((global)) void squares(unsigned *out) {
  unsigned id = get_global_id(0);
  out[id] = id * id;
}
