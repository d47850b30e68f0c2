cmake_minimum_required(VERSION 3.18...3.30)
project(tabiya LANGUAGES CXX)

option(TABIYA_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Windows comes with no C++ library, so each module carries what it needs of one.
set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded)
if(MINGW)
  add_link_options(-static)
endif()

find_package(Threads REQUIRED)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# What every target of ours shares: includes are written from the top of the repository.
add_library(tabiya_options INTERFACE)
target_include_directories(tabiya_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(tabiya_options INTERFACE Threads::Threads)
if(MSVC)
  # The sources are in UTF-8. The compiler works out the tables of attacks, which other files use.
  # It may pass over GCC's attributes (5030), which are only hints.
  target_compile_options(tabiya_options INTERFACE
    /utf-8 /constexpr:steps100000000 /Zc:externConstexpr /W3 /wd5030
    $<$<BOOL:${TABIYA_WERROR}>:/WX>)
else()
  target_compile_options(tabiya_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TABIYA_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # In C++20 it sees overlaps inside its own std::string where there are none: GCC's bug 105329.
    target_compile_options(tabiya_options INTERFACE -Wno-restrict)
  endif()
endif()

add_subdirectory(engine/native)
add_subdirectory(casebase/native)
