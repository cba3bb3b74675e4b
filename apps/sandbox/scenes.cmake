# built_in_scenes.cpp: the scenes that name no file, so that the program needs none beside it.
file(GLOB scene_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.toml)
set(rows "")
foreach(scene IN LISTS scene_files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scene})
    file(READ ${scene} content)
    cmake_path(GET scene STEM name)
    if(NOT content MATCHES "\\.(png|jpg|obj|glb|gltf|stl|wav)\"")
        string(APPEND rows "{\"${name}\", {}, R\"text(${content})text\"},\n")
    endif()
endforeach()
file(CONFIGURE OUTPUT built_in_scenes.cpp @ONLY CONTENT [[
#include "sandbox/scene_choice.hpp"

std::vector<karst::sandbox::SceneChoice> karst::sandbox::built_in_scenes() { return {@rows@}; }
]])

# The menu finds the others beside the program.
if(NOT EXISTS ${PROJECT_BINARY_DIR}/bin/scenes)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/bin/scenes
         RESULT linked SYMBOLIC)
endif()
