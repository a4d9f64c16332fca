// Each option writes what the flag of its name does, and not what the default does.
// RUN: %cc-with-api -Wno-comment %s -o %t

// DEFINE: %{options} =
// DEFINE: %{compiles} = %t compile spirv-max-version=1.6 %{options} < %S/kernel.ir > %t.spv && \
// DEFINE:   echo %{options} | sed -E 's/[^ ]+/--&/g' | xargs spirv-translate %S/kernel.ir -o - | cmp - %t.spv && \
// DEFINE:   not cmp -s %t.spv %t.plain.spv
// DEFINE: %{lifts} = %t lift %{options} < %t.rich.spv > %t.bc && \
// DEFINE:   echo %{options} | sed -E 's/[^ ]+/--&/g' | xargs spirv-translate -r %t.rich.spv -o - | cmp - %t.bc && \
// DEFINE:   not cmp -s %t.bc %t.plain.bc
// RUN: spirv-translate %S/kernel.ir -o %t.plain.spv

// REDEFINE: %{options} = spirv-fp-contract=fast
// RUN: %{compiles}
// REDEFINE: %{options} = spirv-debug-info-version=nonsemantic-shader-100
// RUN: %{compiles}
// REDEFINE: %{options} = preserve-ocl-kernel-arg-type-metadata-through-string=true
// RUN: %{compiles}
// REDEFINE: %{options} = spirv-preserve-auxdata=true
// RUN: %{compiles}

// RUN: mv %t.spv %t.rich.spv && spirv-translate -r %t.rich.spv -o %t.plain.bc
// RUN: %{lifts}
// REDEFINE: %{options} = spirv-target-env=SPV-IR spirv-builtin-format=global
// RUN: %{lifts}
// REDEFINE: %{options} = spirv-emit-function-ptr-addr-space=true
// RUN: %{lifts}

#include "check.h"

/* Usage: compile|lift NAME=VALUE... < INPUT > OUTPUT */
int main(int count, char **arguments) {
  static char input[1 << 16];
  size_t size = fread(input, 1, sizeof input, stdin);
  spirvpasses_options *options = spirvpasses_options_new();
  for (int i = 2; i < count; ++i) {
    const char *name = strtok(arguments[i], "=");
    spirvpasses_options_set(options, name, strtok(NULL, "="));
  }
  spirvpasses_result *result =
      ended(SPIRVPASSES_OK, (is(arguments[1], "lift") ? spirvpasses_lift : spirvpasses_compile)(input, size, options));
  fwrite(spirvpasses_result_data(result), 1, spirvpasses_result_size(result), stdout);
}
