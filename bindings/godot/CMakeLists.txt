# KARST_GODOT names a folder that ./dev godot has filled: Godot's C interface and the list of its
# classes, and under each system's name the static libraries that make the add-on self-contained.
find_package(Python3 REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
file(GLOB_RECURSE scanned CONFIGURE_DEPENDS src/*.cpp src/*.hpp)
file(GLOB static_libraries ${KARST_GODOT}/${CMAKE_SYSTEM_NAME}/*.a)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
    OUTPUT ${generated}/godot_interface.hpp ${generated}/godot_classes.hpp
        ${generated}/godot_classes.cpp
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/godot_api.py ${KARST_GODOT}
        ${CMAKE_CURRENT_SOURCE_DIR}/src ${generated}
    DEPENDS ${PROJECT_SOURCE_DIR}/tools/godot_api.py ${KARST_GODOT}/extension_api.json ${scanned})
add_custom_target(karst_godot_api DEPENDS ${generated}/godot_classes.cpp)

foreach(shader IN ITEMS src/shaders/ground src/shaders/smoke src/shaders/water
        src/shaders/patched addon/patch)
    cmake_path(GET shader FILENAME name)
    file(READ ${shader}.gdshaderinc ${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader}.gdshaderinc)
endforeach()
configure_file(src/shaders/shaders.cpp.in ${generated}/shaders.cpp @ONLY)

add_library(karst_godot MODULE ${sources})
karst_target(karst_godot)
target_sources(karst_godot PRIVATE ${generated}/godot_classes.cpp ${generated}/shaders.cpp)
add_dependencies(karst_godot karst_godot_api)
set_target_properties(karst_godot PROPERTIES
    PREFIX lib CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(karst_godot PRIVATE src)
target_include_directories(karst_godot SYSTEM PRIVATE ${generated} ${KARST_GODOT})
# Linked whole and first, they leave nothing for the system's shared libraries to supply.
target_link_libraries(karst_godot PRIVATE
    "$<LINK_LIBRARY:WHOLE_ARCHIVE,${static_libraries}>" Karst::sqlite)
if(WIN32)
    target_link_options(karst_godot PRIVATE -static)
else()
    target_link_options(karst_godot PRIVATE -static-libstdc++ -static-libgcc
        LINKER:--as-needed,--no-undefined,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

if(NOT WIN32)
    add_executable(karst-godot-peer EXCLUDE_FROM_ALL bench/bare_library.cpp)
    karst_target(karst-godot-peer)
    target_link_libraries(karst-godot-peer PRIVATE Karst::karst)
endif()
