// RUN: %cc-with-api %s -o %t && %t 2>&1 | count 0

#include "check.h"

static void fails(spirvpasses_status status, const char *cause, spirvpasses_result *result) {
  ended(status, result);
  EXPECT(!spirvpasses_result_data(result) && spirvpasses_result_size(result) == 0);
  EXPECT(spirvpasses_result_number(result, SPIRVPASSES_DIAGNOSTIC_STATUS, 0) == status);
  if (!has(spirvpasses_result_text(result, SPIRVPASSES_LOG, 0), cause))
    fprintf(stderr, "'%s' is not in %s", cause, spirvpasses_result_text(result, SPIRVPASSES_LOG, 0));
  spirvpasses_result_free(result);
}

static spirvpasses_result *compile_with(const char *name, const char *value) {
  spirvpasses_options *options = spirvpasses_options_new();
  spirvpasses_options_set(options, name, value);
  /* A right one does not hide the wrong one. */
  spirvpasses_options_set(options, "output", "text");
  spirvpasses_result *result = spirvpasses_compile(TEXT(KERNEL), options);
  spirvpasses_options_free(options);
  return result;
}

static void options(void) {
  EXPECT(spirvpasses_has_option("spirv-ext") && !spirvpasses_has_option("spirv") && !spirvpasses_has_option(NULL));
  fails(SPIRVPASSES_INVALID_OPTION, "option spirv-extension:", compile_with("spirv-extension", "+all"));
  fails(SPIRVPASSES_INVALID_OPTION, "SPV_KHR_nothing", compile_with("spirv-ext", "+SPV_KHR_nothing"));
  fails(SPIRVPASSES_INVALID_OPTION, "unknown device 'none'", compile_with("spirv-device", "none"));
  fails(SPIRVPASSES_INVALID_OPTION, "has the format 9", compile_with("spirv-device-json", "{\"format\": 9}"));
  spirvpasses_result_free(ended(SPIRVPASSES_OK, compile_with("spirv-device", "rusticl")));
  fails(SPIRVPASSES_INVALID_OPTION, "binary, text", compile_with("output", "xml"));
  fails(SPIRVPASSES_INVALID_OPTION, "option spirv-version:", compile_with("spirv-version", NULL));
  fails(SPIRVPASSES_INVALID_OPTION, "option :", compile_with(NULL, NULL));
}

static void places_in_ir(void) {
  const char *ir = "define void @_Z6helperi(i32 %n) !dbg !3 {\n"
                   "  %x = sitofp i32 %n to fp128, !dbg !4\n"
                   "  %y = fptosi fp128 %x to i32, !dbg !4\n"
                   "  store volatile i32 %y, ptr addrspace(1) null\n"
                   "  ret void\n"
                   "}\n"
                   "define spir_kernel void @outer() {\n"
                   "  call void @_Z6helperi(i32 1)\n"
                   "  ret void\n"
                   "}\n"
                   "!llvm.dbg.cu = !{!1}\n"
                   "!llvm.module.flags = !{!0}\n"
                   "!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
                   "!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)\n"
                   "!2 = !DIFile(filename: \"wide.c\", directory: \"\")\n"
                   "!3 = distinct !DISubprogram(file: !2, type: !DISubroutineType(types: !{}), unit: !1)\n"
                   "!4 = !DILocation(line: 12, column: 5, scope: !3)\n";
  spirvpasses_result *it = ended(SPIRVPASSES_UNSUPPORTED, spirvpasses_compile(TEXT(ir), NULL));
  EXPECT(has(spirvpasses_result_text(it, SPIRVPASSES_DIAGNOSTIC_MESSAGE, 0), "fp128"));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_DIAGNOSTIC_FUNCTION, 0), "_Z6helperi"));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_DIAGNOSTIC_DEMANGLED_FUNCTION, 0), "helper(int)"));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_DIAGNOSTIC_KERNEL, 0), "outer"));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_DIAGNOSTIC_SOURCE_FILE, 0), "wide.c"));
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_DIAGNOSTIC_SOURCE_LINE, 0) == 12);
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_DIAGNOSTIC_SOURCE_COLUMN, 0) == 5);
  EXPECT(has(spirvpasses_result_text(it, SPIRVPASSES_DIAGNOSTIC_INSTRUCTION, 0), "fp128"));
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_DIAGNOSTIC_WORD_OFFSET, 0) == -1);
  EXPECT(spirvpasses_result_count(it, SPIRVPASSES_DIAGNOSTIC_WORD_OFFSET) ==
         spirvpasses_result_count(it, SPIRVPASSES_DIAGNOSTIC_MESSAGE));
  spirvpasses_result_free(it);

  it = ended(SPIRVPASSES_INVALID_INPUT, spirvpasses_compile(TEXT("\n\ndefine oops"), NULL));
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_DIAGNOSTIC_INPUT_LINE, 0) == 3);
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_DIAGNOSTIC_INPUT_COLUMN, 0) == 8);
  spirvpasses_result_free(it);
}

static void spirv_input(void) {
  spirvpasses_options *options = spirvpasses_options_new();
  spirvpasses_options_set(options, "spirv-ext", "+SPV_KHR_bit_instructions");
  spirvpasses_options_set(options, "spirv-version", "1.4");
  spirvpasses_result *spirv = ended(SPIRVPASSES_OK, spirvpasses_compile(TEXT(KERNEL), options));
  size_t size = spirvpasses_result_size(spirv);

  spirvpasses_options_set(options, "spirv-ext", "-all");
  spirvpasses_result *it = ended(SPIRVPASSES_NEEDS_EXTENSION, spirvpasses_lift(OUTPUT(spirv), options));
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_DIAGNOSTIC_WORD_OFFSET, 0) > 5);
  EXPECT(has(spirvpasses_result_text(it, SPIRVPASSES_DIAGNOSTIC_HELP, 0), "SPV_KHR_bit_instructions"));
  spirvpasses_result_free(it);
  spirvpasses_options_specialize(options, 7, "x", 1);
  fails(SPIRVPASSES_INVALID_OPTION, "not 4", spirvpasses_to_opencl_c(OUTPUT(spirv), options));
  spirvpasses_options_set(options, "spirv-max-version", "1.0");
  fails(SPIRVPASSES_NEEDS_VERSION, "1.0", spirvpasses_lift(OUTPUT(spirv), options));
  spirvpasses_options_free(options);

  /* At an odd address, whole and without its last word. */
  char *copy = malloc(size + 1);
  memcpy(copy + 1, spirvpasses_result_data(spirv), size);
  spirvpasses_result_free(ended(SPIRVPASSES_OK, spirvpasses_lift(copy + 1, size, NULL)));
  fails(SPIRVPASSES_INVALID_INPUT, "error: ", spirvpasses_lift(copy + 1, size - 4, NULL));
  fails(SPIRVPASSES_INVALID_INPUT, "error: ", spirvpasses_to_opencl_c(copy + 1, size - 4, NULL));
  free(copy);
  spirvpasses_result_free(spirv);
}

int main(void) {
  options();
  places_in_ir();
  spirv_input();
  fails(SPIRVPASSES_INVALID_INPUT, "empty", spirvpasses_compile(NULL, 0, NULL));
  fails(SPIRVPASSES_INVALID_INPUT, "null pointer", spirvpasses_lift(NULL, 20, NULL));
  fails(SPIRVPASSES_INVALID_INPUT, "SPIR-V", spirvpasses_report(TEXT(KERNEL)));
  fails(SPIRVPASSES_INVALID_INPUT, "error: ", spirvpasses_specialization_constants(TEXT(KERNEL)));
  spirvpasses_result_free(NULL);
  spirvpasses_options_free(NULL);
}
