cmake_minimum_required(VERSION 3.16)
project(example C)

find_package(spirvpasses 0.1 REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(run run.c)
target_link_libraries(run spirvpasses::spirvpasses OpenCL::OpenCL)

# The tools serve at build time.
add_custom_command(OUTPUT squares.spv
  COMMAND spirvpasses::spirv-llc -filetype=obj "${CMAKE_CURRENT_SOURCE_DIR}/squares.ll" -o squares.spv
  DEPENDS squares.ll VERBATIM)
add_custom_target(kernels ALL DEPENDS squares.spv)
