# Everything that libthrong links, as the one target throng_dependencies.
find_package(Threads REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET ${library_modules})
find_library(CSV_LIBRARY csv REQUIRED)

add_library(throng_dependencies INTERFACE)
target_link_libraries(throng_dependencies INTERFACE
    PkgConfig::GLIB PkgConfig::LIBRARIES ${CSV_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)

# Debian ships OpenCV's CMake package only with every module, so the few in use are found singly.
find_path(OPENCV_INCLUDE opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
target_include_directories(throng_dependencies SYSTEM INTERFACE ${OPENCV_INCLUDE})
foreach(module core imgproc)
    find_library(OPENCV_${module} opencv_${module} REQUIRED)
    target_link_libraries(throng_dependencies INTERFACE ${OPENCV_${module}})
endforeach()
