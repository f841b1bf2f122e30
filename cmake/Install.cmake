# What `cmake --install` and `cpack` deliver. The installed tree can be moved: nothing in it names the prefix.
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

add_custom_command(
    OUTPUT declarations.h
    COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_C_COMPILER} -DHEADERS=${PROJECT_SOURCE_DIR}/include
            -DOUTPUT=${PROJECT_BINARY_DIR}/declarations.h -P ${PROJECT_SOURCE_DIR}/cmake/Declarations.cmake
    DEPENDS ${public_headers} cmake/Declarations.cmake
    VERBATIM)
add_custom_target(declarations ALL DEPENDS declarations.h)

# The component "runtime" is what goes into the Python package.
set(manual ${CMAKE_INSTALL_DATADIR}/doc/throng)
install(TARGETS throng COMPONENT runtime)
install(TARGETS libthrong_shared EXPORT Throng COMPONENT runtime)
install(DIRECTORY ${openvino}/lib/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/throng-openvino COMPONENT runtime)
install(DIRECTORY ${openvino}/licenses/ DESTINATION ${manual}/openvino COMPONENT runtime)
install(DIRECTORY data/samples data/scenarios data/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/throng COMPONENT runtime)
install(FILES ${PROJECT_BINARY_DIR}/declarations.h ${package_list} DESTINATION ${CMAKE_INSTALL_DATADIR}/throng
        COMPONENT runtime)

install(DIRECTORY include/throng TYPE INCLUDE)
install(DIRECTORY docs examples DESTINATION ${manual})
install(FILES README.md ARCHITECTURE.md CHANGELOG.md DESTINATION ${manual})
install(FILES LICENSE DESTINATION ${manual} RENAME copyright)
install(FILES ${packaging}/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME throng)

add_custom_command(
    OUTPUT throng.1
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:throng> -DVERSION=${PROJECT_VERSION}
            -DTEMPLATE=${packaging}/throng.1.in -DOUTPUT=throng.1 -P ${PROJECT_SOURCE_DIR}/cmake/Manual.cmake
    DEPENDS throng ${packaging}/throng.1.in cmake/Manual.cmake
    COMMENT "Writing the man page"
    VERBATIM)
add_custom_target(man_page ALL DEPENDS throng.1)
install(FILES ${PROJECT_BINARY_DIR}/throng.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Throng)
install(EXPORT Throng NAMESPACE Throng:: FILE ThrongConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(ThrongConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ThrongConfigVersion.cmake DESTINATION ${package_folder})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE headers_from_library)
configure_file(${packaging}/throng.pc.in throng.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/throng.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME throng)
set(CPACK_PACKAGE_CONTACT "The Throng project")
set(CPACK_PACKAGE_DESCRIPTION
    "Measures flows, counts, tracks, groups and safety in surveillance footage, and\nturns them into a calibrated simulation and a VR evacuation scenario.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
# Linked libraries are found from the binaries. These are opened at run time: the pictures' font, TLS, time zones, DXF.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, glib-networking, tzdata")
# GDAL's library has another name in each release of Debian; this package always brings it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gdal-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS slurm-client)
include(CPack)
