# Throng::throng, the shared library for other programs. It exports the calls of include/throng and no others, and its
# users need neither the headers of its dependencies nor a C++ compiler.
file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/throng/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
set(public_calls "")
foreach(header IN LISTS public_headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "throng_[a-z0-9_]+\\(" calls "${text}")
    string(REPLACE "(" "" calls "${calls}")
    list(APPEND public_calls ${calls})
endforeach()
set(exports ${PROJECT_BINARY_DIR}/libthrong.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ${public_calls}; local: *; };\n")

add_library(libthrong_shared SHARED $<TARGET_OBJECTS:libthrong>)
add_library(Throng::throng ALIAS libthrong_shared)
set_target_properties(libthrong_shared PROPERTIES
    OUTPUT_NAME throng EXPORT_NAME throng LINKER_LANGUAGE CXX LINK_DEPENDS ${exports})
# Before 1.0, each minor version may change the binary interface. A wheel cannot hold the links that versions need.
if(NOT SKBUILD)
    set_target_properties(libthrong_shared PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
target_include_directories(libthrong_shared INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(libthrong_shared PRIVATE throng_dependencies)
# It keeps its networks and their threads until the process ends, so it must never be unloaded.
target_link_options(libthrong_shared PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
