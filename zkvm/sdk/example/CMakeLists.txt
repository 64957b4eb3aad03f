# A guest's own project. Configure it with --toolchain and the SDK's toolchain.cmake.
cmake_minimum_required(VERSION 4.4)
project(word_count LANGUAGES CXX)

add_executable(word_count word_count.cc)
target_compile_options(word_count PRIVATE -O2)
