/* out[i] = i * i, offloaded by OpenMP. */

void squares(unsigned *out, int count) {
#pragma omp target teams distribute parallel for map(from : out[:count])
  for (int id = 0; id < count; id++) out[id] = id * id;
}
