# OpenVINO, which runs the networks. No distribution packages it, so Intel's wheel is unpacked once into the user's
# cache. libthrong does not link it, but opens it when a network is first needed (src/net/openvino.c).
set(THRONG_OPENVINO_WHEEL "" CACHE FILEPATH "The wheel that packaging/openvino.txt pins, for a build with no network")
set(openvino_pin ${PROJECT_SOURCE_DIR}/packaging/openvino.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${openvino_pin})
file(STRINGS ${openvino_pin} openvino_version REGEX "^openvino==")
string(REGEX MATCH "[0-9.]+" openvino_version "${openvino_version}")

set(user_cache "$ENV{XDG_CACHE_HOME}")
if(NOT user_cache)
    set(user_cache "$ENV{HOME}/.cache")
endif()
set(THRONG_OPENVINO_CACHE ${user_cache}/throng CACHE PATH "Where OpenVINO is unpacked")
set(openvino ${THRONG_OPENVINO_CACHE}/openvino-${openvino_version}-${CMAKE_SYSTEM_PROCESSOR})

function(throng_unpack_openvino)
    set(work ${openvino}.unfinished)
    file(REMOVE_RECURSE ${work})
    set(wheel ${THRONG_OPENVINO_WHEEL})
    if(NOT wheel)
        message(NOTICE "Fetching OpenVINO ${openvino_version} (59 MB) into ${THRONG_OPENVINO_CACHE}")
        # When pip builds the Python package, this is already set to the interpreter that it builds with.
        find_program(Python_EXECUTABLE python3 REQUIRED)
        execute_process(
            COMMAND ${Python_EXECUTABLE} -m pip download --quiet --disable-pip-version-check --no-deps
                    --only-binary :all: --python-version 3.11 --platform manylinux_2_28_${CMAKE_SYSTEM_PROCESSOR}
                    --platform manylinux_2_35_${CMAKE_SYSTEM_PROCESSOR} --requirement ${openvino_pin} --dest ${work}
            RESULT_VARIABLE failed)
        if(failed)
            message(FATAL_ERROR "pip could not fetch openvino==${openvino_version}. Install pip (sudo apt install "
                                "python3-pip), or fetch the wheel elsewhere and give -DTHRONG_OPENVINO_WHEEL=FILE")
        endif()
        file(GLOB wheel ${work}/*.whl)
    endif()
    file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${work} PATTERNS openvino/libs openvino/include/openvino/c */licenses)
    file(GLOB libraries ${work}/openvino/libs/*)
    list(FILTER libraries INCLUDE REGEX
         "/lib(openvino(_c|_(intel|arm)_cpu_plugin|_(onnx|ir)_frontend)?|tbb|tbbmalloc)\\.so[.0-9]*$")
    file(COPY ${libraries} DESTINATION ${work}/whole/lib)
    file(COPY ${work}/openvino/include ${work}/openvino-${openvino_version}.dist-info/licenses DESTINATION ${work}/whole)
    file(RENAME ${work}/whole ${openvino})
    file(REMOVE_RECURSE ${work})
endfunction()

if(NOT EXISTS ${openvino})
    file(LOCK ${openvino}.lock)
    if(NOT EXISTS ${openvino})
        throng_unpack_openvino()
    endif()
    file(LOCK ${openvino}.lock RELEASE)
endif()

file(GLOB openvino_library RELATIVE ${openvino}/lib ${openvino}/lib/libopenvino_c.so*)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE libraries_from_program)
file(GLOB net_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/net/*.c)
set_source_files_properties(${net_sources} PROPERTIES COMPILE_OPTIONS "-isystem;${openvino}/include")
set_property(SOURCE ${net_sources} PROPERTY COMPILE_DEFINITIONS
    THRONG_OPENVINO_LIBRARY="${openvino_library}" THRONG_OPENVINO_UNPACKED="${openvino}/lib"
    THRONG_LIBRARIES_FROM_PROGRAM="${libraries_from_program}")
