# find_package(spirvpasses) gives:
#   spirvpasses::spirvpasses    the C library
#   spirvpasses::plugin         the plugin, for LLVM ${spirvpasses_LLVM_VERSION}
#   spirvpasses::spirv-llc, spirvpasses::spirv-translate, spirvpasses::spirv-clc, spirvpasses::spirv-device
set(spirvpasses_LLVM_VERSION @LLVM@)
if(TARGET spirvpasses::spirvpasses)
  return()
endif()
get_filename_component(_spirvpasses_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(spirvpasses::spirvpasses SHARED IMPORTED)
set_target_properties(spirvpasses::spirvpasses PROPERTIES
  IMPORTED_LOCATION "${_spirvpasses_prefix}/lib/libspirvpasses_c.so.0"
  IMPORTED_SONAME libspirvpasses_c.so.0
  INTERFACE_INCLUDE_DIRECTORIES "${_spirvpasses_prefix}/include")

add_library(spirvpasses::plugin MODULE IMPORTED)
set_target_properties(spirvpasses::plugin PROPERTIES IMPORTED_LOCATION "${_spirvpasses_prefix}/lib/libspirvpasses.so")

foreach(_spirvpasses_tool spirv-llc spirv-translate spirv-clc spirv-device)
  add_executable(spirvpasses::${_spirvpasses_tool} IMPORTED)
  set_target_properties(spirvpasses::${_spirvpasses_tool} PROPERTIES
    IMPORTED_LOCATION "${_spirvpasses_prefix}/bin/${_spirvpasses_tool}")
endforeach()
unset(_spirvpasses_prefix)
