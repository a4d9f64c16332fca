/* spirvpasses: LLVM IR to SPIR-V, and SPIR-V to LLVM IR or OpenCL C, from memory to memory.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Threads: any number may call any function at once, and share options and results, as long as nobody is changing
 * or freeing that object. There is nothing to initialize.
 *
 * Growth: later versions add functions, options, statuses and fields, and change none. An older library answers a
 * field that it does not know as absent.
 *
 * Strings are UTF-8 and end in NUL. What a result hands out lives until that result is freed. */

#ifndef SPIRVPASSES_H
#define SPIRVPASSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spirvpasses_options spirvpasses_options;
typedef struct spirvpasses_result spirvpasses_result;

/* The library's version, such as "0.1.0". */
const char *spirvpasses_version(void);

/* The major version of the LLVM inside. It reads bitcode up to that version, and writes that version. */
uint32_t spirvpasses_llvm_version(void);

/* Options. One set serves all translations, and each takes what concerns it. */

spirvpasses_options *spirvpasses_options_new(void);
void spirvpasses_options_free(spirvpasses_options *options);

/* Sets an option, such as "spirv-max-version" to "1.2"; docs/reference/c-api.md lists them. After a wrong name or
 * value, every translation with these options fails and says why. */
void spirvpasses_options_set(spirvpasses_options *options, const char *name, const char *value);

/* Whether this library has an option of that name. */
bool spirvpasses_has_option(const char *name);

/* Gives the constant with the SpecId `id` a value, like clSetProgramSpecializationConstant, for spirvpasses_lift and
 * spirvpasses_to_opencl_c. A bool takes one byte. */
void spirvpasses_options_specialize(spirvpasses_options *options, uint32_t id, const void *value, size_t size);

/* Translations. Each returns a result to free, never NULL. The input needs no alignment and is not kept, and
 * `options` may be NULL. SPIR-V is never trusted. IR goes to LLVM's readers, which damage can crash. */

/* LLVM IR, as text or bitcode, to SPIR-V. */
spirvpasses_result *spirvpasses_compile(const void *ir, size_t size, const spirvpasses_options *options);

/* A file to link: LLVM IR, an archive of bitcode, or SPIR-V. Messages call it by its name. */
typedef struct spirvpasses_input {
  const char *name;
  const void *data;
  size_t size;
} spirvpasses_input;

/* Links `count` inputs, and compiles the result as spirvpasses_compile does. */
spirvpasses_result *spirvpasses_link(const spirvpasses_input *inputs, size_t count, const spirvpasses_options *options);

/* SPIR-V to LLVM IR. */
spirvpasses_result *spirvpasses_lift(const void *spirv, size_t size, const spirvpasses_options *options);

/* SPIR-V to OpenCL C. */
spirvpasses_result *spirvpasses_to_opencl_c(const void *spirv, size_t size, const spirvpasses_options *options);

/* Lists the constants that spirvpasses_options_specialize can set. There is no data, only fields. */
spirvpasses_result *spirvpasses_specialization_constants(const void *spirv, size_t size);

/* Says what a module asks of its driver, in fields, and as text in the data. */
spirvpasses_result *spirvpasses_report(const void *spirv, size_t size);

/* Results. */

void spirvpasses_result_free(spirvpasses_result *result);

/* Anything but SPIRVPASSES_OK is a failure. */
typedef int32_t spirvpasses_status;
enum {
  SPIRVPASSES_OK = 0,
  SPIRVPASSES_INVALID_OPTION = 1,
  SPIRVPASSES_INVALID_INPUT = 2,
  SPIRVPASSES_UNSUPPORTED = 3, /* valid, but the output language cannot express it */
  SPIRVPASSES_NEEDS_EXTENSION = 4,
  SPIRVPASSES_NEEDS_VERSION = 5,
  SPIRVPASSES_PAST_LIMIT = 6,
  SPIRVPASSES_INTERNAL_ERROR = 7 /* a bug in this library */
};

spirvpasses_status spirvpasses_result_status(const spirvpasses_result *result);

/* The output, or NULL after a failure. It is aligned for 32-bit words, and a NUL follows it that the size leaves out. */
const void *spirvpasses_result_data(const spirvpasses_result *result);
size_t spirvpasses_result_size(const spirvpasses_result *result);

/* All else is in fields. A field is a list of texts or, where noted, numbers. Fields of one group have the same
 * length, and belong together by index. */
typedef uint32_t spirvpasses_field;
enum {
  /* One text: every error and warning, ready to print. Empty if there is none. */
  SPIRVPASSES_LOG = 1,

  /* One group: the errors and warnings. Only the first two are always present. */
  SPIRVPASSES_DIAGNOSTIC_STATUS = 100, /* number; SPIRVPASSES_OK for a warning */
  SPIRVPASSES_DIAGNOSTIC_MESSAGE = 101,
  SPIRVPASSES_DIAGNOSTIC_HELP = 102,
  SPIRVPASSES_DIAGNOSTIC_FUNCTION = 103, /* as the input names it */
  SPIRVPASSES_DIAGNOSTIC_INSTRUCTION = 104,
  SPIRVPASSES_DIAGNOSTIC_WORD_OFFSET = 105, /* number; from the start of a SPIR-V input */
  SPIRVPASSES_DIAGNOSTIC_DEMANGLED_FUNCTION = 106,
  SPIRVPASSES_DIAGNOSTIC_KERNEL = 107,        /* one that reaches the function */
  SPIRVPASSES_DIAGNOSTIC_SOURCE_FILE = 108,   /* this and the next two come from debug info */
  SPIRVPASSES_DIAGNOSTIC_SOURCE_LINE = 109,   /* number */
  SPIRVPASSES_DIAGNOSTIC_SOURCE_COLUMN = 110, /* number */
  SPIRVPASSES_DIAGNOSTIC_INPUT_LINE = 111,    /* number; this and the next are in IR text that does not parse */
  SPIRVPASSES_DIAGNOSTIC_INPUT_COLUMN = 112,  /* number */
  SPIRVPASSES_DIAGNOSTIC_INPUT_NAME = 113,    /* from spirvpasses_link */

  /* From spirvpasses_to_opencl_c. */
  SPIRVPASSES_BUILD_OPTIONS = 200, /* one text, for clBuildProgram */
  SPIRVPASSES_ENTRY_POINT = 201,   /* one group with the next */
  SPIRVPASSES_KERNEL_NAME = 202,   /* for clCreateKernel; it differs only if C cannot spell the entry point */

  /* From spirvpasses_specialization_constants, one group. */
  SPIRVPASSES_CONSTANT_ID = 300,   /* number */
  SPIRVPASSES_CONSTANT_SIZE = 301, /* number, in bytes */
  SPIRVPASSES_CONSTANT_TYPE = 302, /* such as "i1", "i32" or "f64" */

  /* From spirvpasses_report. The first three are one text each. */
  SPIRVPASSES_SPIRV_VERSION = 400, /* such as "1.4" */
  SPIRVPASSES_MEMORY_MODEL = 401,
  SPIRVPASSES_ADDRESSING_MODEL = 402,
  SPIRVPASSES_CAPABILITY = 403,
  SPIRVPASSES_EXTENSION = 404,
  SPIRVPASSES_INSTRUCTION_SET = 405,

  /* From spirvpasses_compile with the option "explain": why the module needs what it declares. */
  SPIRVPASSES_EXPLANATION = 500,  /* one text, ready to print; the rest are one group */
  SPIRVPASSES_REASON_TOPIC = 501, /* "version", "capability", "extension" or "emulation" */
  SPIRVPASSES_REASON_NAME = 502,
  SPIRVPASSES_REASON_CAUSE = 503,
  SPIRVPASSES_REASON_FUNCTION = 504,
  SPIRVPASSES_REASON_INSTRUCTION = 505,

  /* From spirvpasses_compile for Vulkan: how to launch the kernels. Only the JSON has the module's own buffers,
   * printf, literal samplers and required sizes. An offset is in the push constants, or in the argument buffer. */
  SPIRVPASSES_INTERFACE = 600,             /* one text: all of it, as JSON */
  SPIRVPASSES_DEVICE_FEATURE = 601,        /* to be enabled, such as "shaderInt64" */
  SPIRVPASSES_DEVICE_EXTENSION = 602,      /* to be enabled */
  SPIRVPASSES_DEVICE_PROPERTY = 603,       /* the device must report it */
  SPIRVPASSES_GLOBAL_OFFSET = 604,         /* at most one number: the offset of its three words */
  SPIRVPASSES_WORK_GROUP_SIZE_ID = 605,    /* three numbers of specialization constants, or none */
  SPIRVPASSES_DIMENSIONS_ID = 606,         /* at most one such number */
  SPIRVPASSES_LAUNCHED_KERNEL = 610,       /* its name; a group with the next two */
  SPIRVPASSES_PUSH_CONSTANT_BYTES = 611,
  SPIRVPASSES_ARGUMENT_BUFFER_BYTES = 612, /* absent if the arguments are pushed */
  SPIRVPASSES_ARGUMENT_KERNEL = 620,       /* a number: its kernel's index; a group with the rest */
  SPIRVPASSES_ARGUMENT_NAME = 621,
  SPIRVPASSES_ARGUMENT_KIND = 622,         /* "address", "value", "local", "image" or "sampler" */
  SPIRVPASSES_ARGUMENT_OFFSET = 623,
  SPIRVPASSES_ARGUMENT_BYTES = 624,
  SPIRVPASSES_ARGUMENT_SIZE_ID = 625,      /* the specialization constant for local memory */
  SPIRVPASSES_ARGUMENT_SET = 626,
  SPIRVPASSES_ARGUMENT_BINDING = 627
};

size_t spirvpasses_result_count(const spirvpasses_result *result, spirvpasses_field field);

/* NULL if the item is absent, or is no text. */
const char *spirvpasses_result_text(const spirvpasses_result *result, spirvpasses_field field, size_t index);

/* -1 if the item is absent, or is no number. */
int64_t spirvpasses_result_number(const spirvpasses_result *result, spirvpasses_field field, size_t index);

#ifdef __cplusplus
}
#endif

#endif
