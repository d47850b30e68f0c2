cmake_minimum_required(VERSION 3.18...3.30)
project(tabiya LANGUAGES CXX)

option(TABIYA_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

find_package(Threads REQUIRED)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# What every target of ours shares: includes are written from the top of the repository.
add_library(tabiya_options INTERFACE)
target_include_directories(tabiya_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(tabiya_options INTERFACE Threads::Threads)
target_compile_options(tabiya_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TABIYA_WERROR}>:-Werror>)

add_subdirectory(engine/native)
add_subdirectory(casebase/native)
