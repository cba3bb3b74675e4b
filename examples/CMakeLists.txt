enable_language(C)

function(karst_example file)
    cmake_path(GET file STEM name)
    add_executable(${name} ${file})
    karst_target(${name})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE Karst::karst)
    add_test(NAME Example.${name} COMMAND ${ARGN} $<TARGET_FILE:${name}>)
endfunction()

foreach(file IN ITEMS first_dig.cpp own_ground.cpp paying_for_ore.cpp own_storage.cpp own_host.cpp
                      from_c.c)
    karst_example(${file})
endforeach()

if(KARST_PROGRAMS)
    # The two servers keep their saves and keys in the folder that they are started in.
    set(in_new_folder ${PROJECT_SOURCE_DIR}/tests/support/in_new_folder.sh)
    karst_example(server_in_c.c ${in_new_folder})
    target_link_libraries(server_in_c PRIVATE Karst::quic Karst::sqlite)
    foreach(name IN ITEMS FromCSharp ServerInCSharp)
        karst_csharp_program(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cs)
        add_test(NAME Example.${name}
            COMMAND ${in_new_folder} mono ${PROJECT_BINARY_DIR}/csharp/${name}.exe)
    endforeach()

    pkg_check_modules(OGRE IMPORTED_TARGET OGRE)
endif()
if(OGRE_FOUND)
    karst_example(in_ogre.cpp xvfb-run --auto-servernum)
    pkg_get_variable(plugins OGRE plugindir)
    target_compile_definitions(in_ogre PRIVATE OGRE_PLUGINS="${plugins}")
    target_link_libraries(in_ogre PRIVATE PkgConfig::OGRE)
endif()
