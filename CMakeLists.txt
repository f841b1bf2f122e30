cmake_minimum_required(VERSION 3.22)
project(Throng VERSION 0.1.0 DESCRIPTION "Crowd analysis from fixed-camera footage" LANGUAGES NONE)
include(cmake/Packages.cmake)
enable_language(C CXX)

option(THRONG_WERROR "Treat compiler warnings as errors" OFF)
option(THRONG_TESTS "Build the unit tests, which need what `tools/setup test` installs" OFF)
option(THRONG_FUZZ "Build the libFuzzer targets, with Clang" OFF)
set(THRONG_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-add stays off so that every CPU variant of a kernel gives the same bits. Without errno and
# trapping maths the compiler may vectorise square roots and selections.
add_compile_options(-Wall -Wextra -Wshadow -Wvla -ffp-contract=off -fno-math-errno -fno-trapping-math)
# The shared library hides its inner calls, so they may be inlined.
add_compile_options(-fno-semantic-interposition)
# Helpers that take vectors are always inlined, so the ABI for passing them does not matter.
add_compile_options(-Wno-psabi)
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_definitions(_DEFAULT_SOURCE _XOPEN_SOURCE=700 THRONG_VERSION="${PROJECT_VERSION}")
# The oldest GLib that is supported. Newer ones deprecate calls for which it has no replacement.
add_compile_definitions(GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74)
# Newer GCCs take every array that a loop fills and a const pointer passes on for uninitialised.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    add_compile_options(-Wno-maybe-uninitialized)
endif()
if(THRONG_WERROR)
    add_compile_options(-Werror)
endif()
if(THRONG_FUZZ)
    set(THRONG_SANITIZE address,undefined)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(THRONG_SANITIZE)
    add_compile_options(-fsanitize=${THRONG_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_link_options(-fsanitize=${THRONG_SANITIZE})
endif()
add_link_options(LINKER:--as-needed)
# A project that takes Throng in and names no build type would get it unoptimised, and many times slower.
add_compile_options($<$<CONFIG:>:-O3>)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/OpenVINO.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
# The program and the unit tests link it statically.
add_library(libthrong STATIC ${library_sources})
set_target_properties(libthrong PROPERTIES OUTPUT_NAME throng)
target_include_directories(libthrong PUBLIC include PRIVATE src)
target_link_libraries(libthrong PRIVATE throng_dependencies)

include(cmake/Pages.cmake)
throng_add_page(libthrong report)
throng_add_page(libthrong comparison)
throng_add_page(libthrong wall)
throng_add_page(libthrong batch)
throng_add_page(libthrong count)
throng_add_page(libthrong scene)
throng_add_page(libthrong study)
throng_add_page(libthrong vr)

set(texts ${PROJECT_SOURCE_DIR}/data/exports/run.py ${PROJECT_SOURCE_DIR}/data/human.json)
add_custom_command(
    OUTPUT texts.c
    COMMAND ${CMAKE_COMMAND} "-DFILES=${texts}" -DOUTPUT=texts.c -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${texts} cmake/Embed.cmake
    VERBATIM)
target_sources(libthrong PRIVATE ${PROJECT_BINARY_DIR}/texts.c)

file(GLOB graphs CONFIGURE_DEPENDS data/networks/*.onnx)
add_custom_command(
    OUTPUT graphs.c
    COMMAND ${CMAKE_COMMAND} "-DGRAPHS=${graphs}" -DOUTPUT=graphs.c -P ${PROJECT_SOURCE_DIR}/cmake/EmbedGraphs.cmake
    DEPENDS ${graphs} cmake/EmbedGraphs.cmake
    COMMENT "Embedding the networks' graphs"
    VERBATIM)
target_sources(libthrong PRIVATE ${PROJECT_BINARY_DIR}/graphs.c)

file(GLOB command_sources CONFIGURE_DEPENDS tools/throng/*.c)
add_executable(throng ${command_sources})
target_link_libraries(throng PRIVATE libthrong PkgConfig::GLIB m)

include(cmake/Library.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Install.cmake)
else()
    set_target_properties(throng PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(THRONG_TESTS)
    enable_testing()
    add_subdirectory(tests/unit)
    add_subdirectory(tests/fuzz)
    add_executable(example_count examples/count/count.c)
    target_link_libraries(example_count PRIVATE Throng::throng)
endif()

# A target in every build, so that the linter knows how to compile it.
add_library(throng_glib_locks OBJECT EXCLUDE_FROM_ALL tests/threads/glib_locks.c)
target_link_libraries(throng_glib_locks PRIVATE PkgConfig::GLIB)
if(THRONG_SANITIZE STREQUAL "thread")
    target_link_libraries(throng PRIVATE throng_glib_locks)
endif()
