include(CMakePackageConfigHelpers)
write_basic_package_version_file(KarstConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES KarstConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/KarstConfigVersion.cmake
    DESTINATION ${karst_package_folder})
set(documents ${CMAKE_INSTALL_DATADIR}/doc/karst)
install(FILES ../LICENSE DESTINATION ${documents} RENAME copyright)

if(NOT KARST_PROGRAMS)
    return()
endif()

if(KARST_SHARED)
    file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(karst-cli karst-sandbox PROPERTIES
        INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_library}")
endif()
install(TARGETS karst-cli karst-sandbox)
install(DIRECTORY ../scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/karst)
# The page is there once ./dev web has made it.
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/karst/web DESTINATION ${CMAKE_INSTALL_DATADIR}/karst
    OPTIONAL)
install(DIRECTORY ../docs ../examples DESTINATION ${documents})
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${documents})
foreach(program IN ITEMS karst karst-sandbox)
    install(FILES karst.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${program}.1)
    install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME ${program})
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME karst)
set(CPACK_PACKAGE_FILE_NAME karst-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Karst project")
set(CPACK_PACKAGE_DESCRIPTION "The library, a dedicated server, a command line and a sandbox.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# It is loaded at run time, where dpkg-shlibdeps does not see it.
string(REPLACE ".so." "" CPACK_DEBIAN_PACKAGE_DEPENDS "${KARST_GDAL_NAME}")
# The sandbox loads these as it starts, so no scan finds them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1, libegl1, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libhwy-dev)
include(CPack)
