/* What the tests of the C API share. */

#include <spirvpasses.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(claim) ((claim) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #claim), exit(1)))

static inline bool is(const char *text, const char *expected) { return text && !strcmp(text, expected); }

static inline bool has(const char *text, const char *part) { return text && strstr(text, part); }

/* Passes on a result, whose status must be `status`. */
static inline spirvpasses_result *ended(spirvpasses_status status, spirvpasses_result *result) {
  if (spirvpasses_result_status(result) != status) {
    fprintf(stderr, "status %d instead of %d\n%s", spirvpasses_result_status(result), status,
            spirvpasses_result_text(result, SPIRVPASSES_LOG, 0));
    exit(1);
  }
  return result;
}

#define OUTPUT(result) spirvpasses_result_data(result), spirvpasses_result_size(result)
#define TEXT(text) text, strlen(text)

/* It has two specialization constants, and a name that C cannot spell. */
static const char KERNEL[] = "declare i32 @_Z20__spirv_SpecConstantii(i32, i32)\n"
                             "declare double @_Z20__spirv_SpecConstantid(i32, double)\n"
                             "declare i32 @llvm.bitreverse.i32(i32)\n"
                             "declare double @llvm.sqrt.f64(double)\n"
                             "define spir_kernel void @fill.all(ptr addrspace(1) %out, ptr addrspace(1) %wide) {\n"
                             "  %value = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 1111)\n"
                             "  %old = load i32, ptr addrspace(1) %out\n"
                             "  %reversed = call i32 @llvm.bitreverse.i32(i32 %old)\n"
                             "  %sum = add i32 %reversed, %value\n"
                             "  store i32 %sum, ptr addrspace(1) %out\n"
                             "  %half = call double @_Z20__spirv_SpecConstantid(i32 9, double 0.5)\n"
                             "  %root = call double @llvm.sqrt.f64(double %half)\n"
                             "  store double %root, ptr addrspace(1) %wide\n"
                             "  ret void\n"
                             "}\n";
