# One program for each test_*.c; every other source here is support that they share.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
file(GLOB tests CONFIGURE_DEPENDS test_*.c)
file(GLOB support CONFIGURE_DEPENDS support/*.c support/*.cpp)
find_library(OPENCV_video opencv_video REQUIRED)

add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC libthrong throng_dependencies PkgConfig::CMOCKA ${OPENCV_video})

foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT THRONG_MODELS=${PROJECT_SOURCE_DIR}/tests/support/stand_in)
endforeach()
