set(karst_package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Karst)

# karst_library(NAME [REQUIRES modules...] [LIBS flags...]) makes Karst::NAME of the folder's
# library, and installs it with its headers, the folder's dependencies.cmake and a pkg-config file.
function(karst_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "REQUIRES;LIBS")
    if(name STREQUAL "karst")
        set(target karst)
        set(headers ${PROJECT_SOURCE_DIR}/include)
    else()
        set(target karst_${name})
        set(headers ${CMAKE_CURRENT_SOURCE_DIR}/include)
        list(PREPEND arg_REQUIRES karst)
        target_link_libraries(${target} PUBLIC Karst::karst)
        # An adapter's C functions share their handles and conversions with the library's.
        if(KARST_C_API AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/c_api.cpp)
            target_sources(${target} PRIVATE c_api.cpp)
            set_source_files_properties(c_api.cpp PROPERTIES
                INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src SKIP_UNITY_BUILD_INCLUSION ON)
        endif()
    endif()
    add_library(Karst::${name} ALIAS ${target})
    karst_target(${target})
    # A game is often a shared library itself.
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_include_directories(${target} PUBLIC
        $<BUILD_INTERFACE:${headers}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    if(NOT KARST_INSTALL)
        return()
    endif()

    install(TARGETS ${target} EXPORT ${target})
    install(DIRECTORY ${headers}/karst TYPE INCLUDE)
    install(EXPORT ${target} NAMESPACE Karst:: DESTINATION ${karst_package_folder}
        FILE ${name}-targets.cmake)
    if(NOT (name STREQUAL "karst" AND KARST_SHARED))
        install(FILES dependencies.cmake DESTINATION ${karst_package_folder}
            RENAME ${name}-dependencies.cmake)
    endif()

    file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    string(REPLACE "_" "-" module ${target})
    list(JOIN arg_REQUIRES " " requires)
    list(JOIN arg_LIBS " " libs)
    configure_file(${PROJECT_SOURCE_DIR}/packaging/karst.pc.in ${module}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${module}.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
